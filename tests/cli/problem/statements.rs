//! What a setter writes, as each judge and `--preview` get it.

use crate::problem::export::unzip;
use crate::problem::init::{FEW_TESTS, SETTINGS, small_problem};
use crate::support::{Ran, Sandbox};

fn export(sandbox: &Sandbox, judge: &str) -> Ran {
    sandbox.run(&format!("export p --judge {judge} -o fish.zip --force -q {FEW_TESTS}"))
}

/// The English statement that a judge gets for this text.
fn exported(text: &str, judge: &str) -> (String, Ran) {
    let sandbox = small_problem();
    sandbox.write("p/statement.en.md", text);
    let ran = export(&sandbox, judge).exits(0);
    let mut files = unzip(&sandbox, "fish.zip").into_iter();
    (files.find(|(name, _)| name.contains(".en.")).unwrap().1, ran)
}

const STATEMENT: &str = "\
$R*C*M$ and $a<b$, 1~4 ≠ $x^{{2}}$. <!-- a spoiler ` $

![](gone.png) -->`<!-- code -->`

![a *pond*](그림/my%20pond.png) ![drawn](b.svg)

## Input format

In.
";

#[test]
fn formulas_pictures_and_explanations_arrive_and_comments_do_not() {
    let sandbox = small_problem();
    sandbox.write("p/problem.toml", SETTINGS.replace("A & B", "백준"));
    sandbox.write("p/statement.en.md", STATEMENT);
    sandbox.write("p/그림/my pond.png", "PNG");
    sandbox.write("p/b.svg", "<svg/>");
    sandbox.write("p/b.png", "twin");
    sandbox.write("p/tests/sample/1.en.md", "Because ![](../../b.svg).<!-- spoiler -->");
    for (judge, file, parts) in [
        ("dmoj", "statement.en.md", &["~R*C*M~", "1∼4", "`<!-- code -->`", "(my-pond.png)"][..]),
        ("dmoj", "b.png", &["twin"]),
        ("kattis", "fish/statement/b.svg", &["<svg/>"]),
        ("hydro", "fish/problem_en.md", &["$R*C*M$", "![a pond](file://my-pond.png)", "Because"]),
        ("kattis", "fish/statement/problem.en.md", &["$R*C*M$", "## Explanation of sample 1"]),
        ("kattis", "fish/statement/my-pond.png", &["PNG"]),
        (
            "kattis-legacy",
            "fish/problem_statement/problem.en.tex",
            &["$R*C*M$", "$\\ne$", "{my-pond.png}", "{b.png}"],
        ),
        ("domjudge", "problem.html", &["<math", "&lt;</mo>", "src=\"data:image/png;base64,UE5H\""]),
        (
            "qduoj",
            "1/problem.json",
            &["$R*C*M$", "$a&lt;b$", "base64,UE5H", "\"<p>In.</p>", "Each test"],
        ),
    ] {
        export(&sandbox, judge).exits(0);
        let files = unzip(&sandbox, "fish.zip");
        for part in parts {
            assert!(files[file].contains(part), "{judge}: no {part} in {}", files[file]);
        }
        assert!(files.values().all(|text| !text.contains("spoiler")), "{judge}");
        assert!(!file.ends_with(".tex") || files[file].is_ascii());
    }
}

#[test]
fn a_wrong_mark_picture_or_comment_is_refused_with_its_line() {
    let sandbox = small_problem();
    sandbox.write("outside.png", "PNG");
    sandbox.write("p/huge.png", vec![0; 9 << 20]);
    let deep = format!("${}x{}$", "{".repeat(20_000), "}".repeat(20_000));
    let mut faults = vec![
        ("{{rows.most}}", "unknown mark `{{rows.most}}`"),
        ("![](huge.png)", "the image `huge.png` is missing or unfit: it may have at most 8 MB"),
        (&deep, "a formula may have at most"),
        ("{{limit}}", "unknown mark `{{limit}}`"),
        ("![](gone.png)", "the image `gone.png` is missing"),
        ("![](../outside.png)", "the image `../outside.png` leaves"),
        ("![](%2Fetc/a.png)", "the image `%2Fetc/a.png` leaves"),
        ("![](problem.toml)", "the image `problem.toml` is not a PNG"),
        ("<!-- open", "this comment has no `-->`"),
    ];
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.png", sandbox.path("p/link.png")).unwrap();
    if cfg!(unix) {
        #[cfg(unix)]
        sandbox.shell("mkfifo p/pipe.png").exits(0);
        faults.push(("![](pipe.png)", "the image `pipe.png` is missing or unfit"));
        faults.push(("![](link.png)", "the image `link.png` leaves"));
    }
    for (text, cause) in faults {
        sandbox.write("p/statement.en.md", format!("<!-- one\ntwo -->\n\n{text}\n"));
        let ran = sandbox.run("export p --judge dmoj -o a.zip").exits(2);
        ran.says(&format!("p/statement.en.md:4:1: {cause}"));
        assert!(!sandbox.has("a.zip"));
    }
}

#[test]
fn the_preview_is_one_page_that_needs_no_network() {
    let sandbox = small_problem();
    let text = "![far](https://example.org/a.png) $\\text{<script>}$ $\\nosuch<script>$";
    sandbox.write("p/statement.en.md", text);
    sandbox.write("p/tests/sample/2.en.md", "For no sample.");
    sandbox.write("p/tests/any/b.in", "not finished");
    for _ in 0..2 {
        let ran = sandbox.run("export p --preview p.html --allow statement");
        ran.exits(0).says("another site").says("2.en.md");
    }
    let page = sandbox.read("p.html");
    assert!(page.contains("lang=\"en\"") && page.contains("이야기") && page.contains(">far</a>"));
    assert!(!page.contains("src=") && !page.contains("<script"), "{page}");

    sandbox.write("mine.html", "<!DOCTYPE html>\n<html>");
    sandbox
        .run("export p --preview mine.html --allow statement")
        .exits(2)
        .says("will not be replaced");
    sandbox.run("export p/tests/sample --preview p.html").exits(2).says("needs a problem's folder");
}

#[test]
fn every_kind_of_note_is_dropped_and_one_in_code_gets_a_warning() {
    let notes = "A\n\n\t<!-- spoiler -->\n\nB \\\\<!-- spoiler -->\n[//]: # (spoiler\nspoiler)\n\n\
                 [note]: <> \"spoiler\"\n\nC ` D\n<!-- spoiler ` ```\n``` -->\nE \\<!-- shown\n";
    let (text, ran) = exported(notes, "dmoj");
    assert!(!text.contains("spoiler") && text.contains("C ` D\nE &#60;!-- shown"), "{text}");
    assert!(!ran.stderr.contains("inside code"));
    let (text, ran) = exported("A\n\n```\n<!-- shown -->\n```\n", "dmoj");
    ran.says("statement.en.md:4:1: this comment is inside code");
    assert!(text.contains("shown"));
}

#[test]
fn marks_and_limits_follow_the_settings() {
    let sandbox = small_problem();
    let limits = "[limits]\nspeed = \"0..1000000000\"\nsize = \"1..200000\"\n[titles]";
    sandbox.write("p/problem.toml", SETTINGS.replace("[titles]", limits));
    let text = "{{rows.min}}, {{size.max}}, $s < {{speed.max}}$, {{time_limit}} \
                `{{cols.max}}`\n\n{{example}}";
    sandbox.write("p/statement.en.md", text);
    sandbox.write("p/example.svg", "<svg/>");
    let statement = || {
        export(&sandbox, "hydro").exits(0);
        unzip(&sandbox, "fish.zip")["fish/problem_en.md"].clone()
    };
    assert!(statement().starts_with("2, 2 × 10⁵, $s < {10^9}$, 1.5 `{{cols.max}}`\n\n## A worked"));
    assert!(statement().contains("0 ≤ *s* ≤ 10⁹"));
    sandbox.write("p/tests/sample/1.in", "2 2 0\n");
    assert!(!statement().contains("xample"));
}

#[test]
fn each_judge_gets_its_own_notation() {
    let text = "10¹² x₁ $a \\lt b$ [site](http://a.b/c_d) “q” −1 _x_ __y__\n\n\
                $$\\begin{align}a&=b\\end{align}$$";
    for (judge, parts) in [
        ("dmoj", &["\"q\" -1 *x* **y**"][..]),
        ("kattis-legacy", &["10$^{12}$", "$_{1}$", "$a < b$", "\n\\begin{align}"]),
        ("bapctools", &["site (\\texttt{http://a.b/c\\_d})", "Time: 1.5 s"]),
    ] {
        let (statement, _) = exported(text, judge);
        assert!(parts.iter().all(|part| statement.contains(part)), "{statement}");
    }
}

#[test]
fn tex_gets_a_form_of_each_formula_that_compiles() {
    let text = "$\\text{10⁴ ≤ y\\_1}$ $é µ$ ≤≥\n\n| a |\n| - |\n| $$x$$ |";
    let (tex, _) = exported(text, "bapctools");
    let expected =
        "${\\text{10}^{4}\\text{ }\\le \\text{ y\\_1}}$ ${\\text{é}} \\mu $ $\\le${}$\\ge$";
    assert!(tex.contains(expected) && tex.contains("$\\displaystyle x$"), "{tex}");
    exported(include_str!("../../../src/problem/statement/known_formulas.md"), "bapctools");
}

#[test]
fn front_matter_is_dropped_and_dmoj_gets_no_escape_that_it_would_show() {
    let (text, _) = exported("---\nnote: spoiler\n---\nStory \\< `\\&` \\*.\n\n---\n\nEnd", "dmoj");
    assert!(text.starts_with("Story &#60; `\\&` \\*.\n\n---\n\nEnd"), "{text}");
    assert!(text.contains("Source: A &amp; B"), "{text}");
}

#[test]
fn an_explanation_of_an_edited_sample_and_a_missing_statement_are_named() {
    let sandbox = small_problem();
    sandbox.write("p/tests/sample/1.en.md", "The catches add up to 22.");
    assert!(!export(&sandbox, "hydro").exits(0).stderr.contains("1.en.md"));
    sandbox.write("p/tests/sample/1.in", "2 2 1\n1 1 0 1 8\n");
    export(&sandbox, "hydro").exits(0).says("1.en.md: this may explain an earlier sample");
    std::fs::remove_file(sandbox.path("p/statement.en.md")).unwrap();
    export(&sandbox, "hydro").exits(2).says("set `language` in problem.toml");
}

#[test]
fn a_setting_below_titles_is_an_error() {
    let sandbox = small_problem();
    for (line, cause) in [("rows = \"2..9\"", "put `[limits]` above"), ("seed = 1", "at the top")] {
        sandbox.write("p/problem.toml", format!("name = \"a\"\n[titles]\n{line}\n"));
        export(&sandbox, "hydro").exits(2).says("problem.toml:3:1: ").says(cause);
    }
}

#[test]
fn what_a_judge_would_lose_stops_the_export() {
    let sandbox = small_problem();
    sandbox.write("p/a.svg", "<svg><script/></svg>");
    sandbox.write("p/b.svg", "<svg><g\nonMouseOver = 'f()'/></svg>");
    for (text, judge, cause) in [
        ("a\n\n$\\foo{x}$", "hydro", "statement.en.md:3:1: correct this formula"),
        ("<img src=\"a.svg\">", "hydro", "statement.en.md:1:1: the image of an <img>"),
        ("상어", "kattis-legacy", "would lose the character '상'"),
        ("$x \\in \\R$", "bapctools", "would lose `\\R` in the formula"),
        ("$\\erf x$", "bapctools", "would lose `\\erf`"),
        ("$\\color{teal} x$", "bapctools", "would lose `\\color{teal}`"),
        ("$\\begin{align}a&=b\\end{align}$", "bapctools", "would lose `\\begin{align}`"),
        ("- 1\n  - 2\n    - 3\n      - 4\n        - 5", "bapctools", "nested over 4 deep"),
        ("You have {{time_limit}} s.", "kattis-legacy", "works out a time limit of its own"),
        ("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x", "hydro", "en.md:2:1: this is the marker"),
        ("![](b.svg)", "kattis", "would lose the image b.svg"),
        ("![](a.svg)", "dmoj", "would lose the image a.svg"),
        ("![](a.svg)", "kattis", "would lose the image a.svg"),
        ("![](http://a.b/c.png)", "qduoj", "would lose the image"),
    ] {
        sandbox.write("p/statement.en.md", text);
        export(&sandbox, judge).exits(1).says(cause).says("--allow statement");
        assert!(!sandbox.has("fish.zip"));
        let allowed = format!("export p --judge {judge} -o a.zip --force --allow statement");
        sandbox.run(&format!("{allowed} {FEW_TESTS}")).exits(0).says(cause);
    }
}

#[test]
fn what_is_probably_a_slip_gets_a_warning() {
    let sandbox = small_problem();
    let stock = include_str!("../../../src/problem/default/statement.ko.md");
    sandbox.write("p/statement.ko.md", stock);
    sandbox.write("p/statement.en.md", "**fine** 2 ** 3\n**낚시왕(angler)**은");
    sandbox.write("p/statement.old.md", "spoiler");
    export(&sandbox, "hydro")
        .exits(0)
        .says("statement.en.md:2:1: these asterisks will show")
        .says("statement.ko.md: this is still fishking's own text")
        .says("statement.old.md");
    assert!(unzip(&sandbox, "fish.zip").values().all(|text| !text.contains("spoiler")));
}

#[test]
fn a_judges_form_gets_a_sample_and_a_memory_limit_that_it_takes() {
    let sandbox = small_problem();
    sandbox.write("p/problem.toml", format!("memory_limit = 2000\n{SETTINGS}"));
    std::fs::remove_dir_all(sandbox.path("p/tests/sample")).unwrap();
    export(&sandbox, "dmoj").exits(0).says("at most 1024");
    assert!(unzip(&sandbox, "fish.zip")["statement.en.md"].contains("1024 MB"));
    export(&sandbox, "qduoj").exits(0).says("without a sample");
    assert!(unzip(&sandbox, "fish.zip")["1/problem.json"].contains("\"output\": \"22\\n\""));
}

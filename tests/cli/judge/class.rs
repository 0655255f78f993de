//! Which students get a row in `grade`, and which files a solution's build uses.

use crate::judge::grade::grade;
use crate::runner::languages::{PYTHON, has};
use crate::support::{FIVE, Sandbox};

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_student_in_a_zip_has_a_row() {
    let one = zip_of(&[("hw/s.py", b"solve")]);
    let deep = (0..3).fold(one.clone(), |inner, _| zip_of(&[("z.zip", &inner)]));
    let sandbox = Sandbox::with(&[("1.in", FIVE)]);
    let class = zip_of(&[
        ("__MACOSX/hw1/._a.py", b""),
        ("hw1/a/first.py", b"solve"),
        ("hw1/a/v2/second.py", b"say 1"),
        ("hw1/a/.venv/x.py", b"say 2"),
        ("hw1/a/myenv/pyvenv.cfg", b""),
        ("hw1/a/v2/CMakeCache.txt", b""),
        ("hw1/a/myenv/bin/x.py", b"say 3"),
        ("hw1/a/build/x.py", b"say 4"),
        ("hw1/b.zip", &one),
        ("hw1/c/hw.zip", &one),
        ("hw1/d/report.pdf", b""),
        ("hw1/e/hw.zip", &one[..40]),
        ("hw1/f/", b""),
        ("hw1/g.7z", b""),
        ("hw1/h.zip", &deep),
        ("hw1/i.py", b"solve"),
        ("hw1/j/build/s.py", b"solve"),
        ("hw1/k.hwp", b""),
    ]);
    sandbox.write("class.zip", class);
    let ran = grade(&sandbox, "class.zip --tests 1.in --csv g.csv --format json").exits(1);
    assert_eq!(ran.column("student"), "a a b.zip c d e f g.7z h.zip i.py j");
    assert_eq!(ran.column("verdict"), "AC WA AC AC NS NS NS NS NS AC AC");
    let causes = ran.column("cause");
    for cause in ["only report.pdf", "hw.zip: the zip", "nothing was", "only zip", "3 deep"] {
        assert!(causes.contains(cause), "{causes}");
    }
    ran.says("hw1/k.hwp").says("hw1/a/myenv");
    assert_eq!(sandbox.read("g.csv").lines().count(), 12);
}

#[test]
fn the_files_beside_a_solution_serve_its_build_and_get_no_row() {
    let java = "public class Main{public static void main(String[] a){System.out.println(X);}}";
    let students = [
        (
            "gcc",
            vec![
                (
                    "main.c",
                    "#include <stdio.h>\n#include \"h/size.h\"\nint main(){printf(\"%d\",f());}",
                ),
                ("h/size.h", "int f(void);"),
                ("other.c", "int f(void){return 5;}"),
            ],
        ),
        (
            "javac",
            vec![
                ("Main.java", &*java.replace("X", "Shark.SIZE").leak()),
                ("Shark.java", "class Shark{static int SIZE=5;}"),
                ("module-info.java", "module hw {}"),
            ],
        ),
        (
            "javac",
            vec![
                (
                    "src/app/Main.java",
                    &*format!("package app;{}", java.replace("X", "sea.Shark.SIZE")).leak(),
                ),
                ("src/sea/Shark.java", "package sea;public class Shark{public static int SIZE=5;}"),
            ],
        ),
        (
            PYTHON,
            vec![
                ("main.py", "from sea import shark\nprint(shark.size())"),
                ("sea/__init__.py", ""),
                ("sea/shark.py", "def size():\n    return 5"),
            ],
        ),
        ("node", vec![("a.js", "console.log(require('./b'))"), ("b.js", "module.exports = 5")]),
        (
            "rustc",
            vec![("a.rs", "mod b;\nfn main(){print!(\"{}\",b::N)}"), ("b.rs", "pub const N:u8=5;")],
        ),
    ];
    for (_, files) in students.into_iter().filter(|(tool, _)| has(tool)) {
        let sandbox = Sandbox::with(&[("1.in", FIVE), ("class/other/notes.txt", "")]);
        files.iter().for_each(|(name, text)| sandbox.write(&format!("class/own/{name}"), text));
        let ran = sandbox.run("grade --sandbox auto class --tests 1.in --format json");
        assert_eq!(ran.column("verdict"), "NS AC", "{ran:?}");
    }
}

#[test]
fn what_passes_alone_passes_beside_other_files_but_never_uses_another_students() {
    if has("gcc") && has(PYTHON) {
        let right = "#include <stdio.h>\nint f(){return 5;}int main(){printf(\"%d\",f());}";
        let sandbox = Sandbox::with(&[
            ("1.in", FIVE),
            ("c/a/one.c", right),
            ("c/a/part.c", "int f(){return oops;}"),
            ("c/b/main.py", "import random\nprint(random.randint(5, 5))"),
            ("c/b/random.py", "print(5)"),
            ("c/loose.c", right),
            ("c/thief.c", "#include \"loose.c\""),
        ]);
        let ran = sandbox.run("grade --sandbox auto c --tests 1.in --format json").exits(1);
        assert_eq!(ran.column("verdict"), "AC AC AC AC CE");
    }
}

#[cfg(unix)]
#[test]
fn no_link_earns_anothers_mark_or_shows_anothers_file() {
    let sandbox = Sandbox::with(&[
        ("1.in", FIVE),
        ("notes.py", "private words"),
        ("c/a/s.py", "solve"),
        ("c/d/s.py", "say 1"),
        ("elsewhere/s.py", "solve"),
    ]);
    let links = "mkdir c/b c/c; ln -s ../a/s.py c/b/s.py; ln -s ../../notes.py c/c/s.py
        ln -s ../a c/d/more; ln -s a c/e; ln -s a/s.py c/f.py; ln -s ../elsewhere c/g
        mkfifo c/h.py";
    sandbox.shell(links).exits(0);
    let ran = grade(&sandbox, "c --tests 1.in --feedback out --shrink-limit 0 --format json");
    assert_eq!(ran.column("verdict"), "AC NS NS WA NS NS AC NS");
    let rows = ran.json();
    for (row, part) in
        [(1, "never read: s.py"), (3, "never read: more"), (4, "a link"), (5, "a link")]
    {
        assert!(rows[row]["cause"].as_str().unwrap().contains(part), "{}", rows[row]);
    }
    let reports = sandbox.files("out").into_iter().map(|name| sandbox.read(&format!("out/{name}")));
    assert!(!reports.collect::<String>().contains("private"));
}

#[test]
fn a_wrapper_that_is_spelt_in_two_ways_is_one_wrapper() {
    let sandbox = Sandbox::with(&[("1.in", FIVE)]);
    let members =
        [("가/a/s.py", "solve"), ("가/b/x.hwp", ""), ("\u{1100}\u{1161}/c/s.py", "say 1")];
    sandbox.zip("c.zip", &members);
    let ran = grade(&sandbox, "c.zip --tests 1.in --format json");
    let mut rows: Vec<String> =
        ran.json().iter().map(|row| format!("{}{}", row["student"], row["verdict"])).collect();
    rows.sort();
    assert_eq!(rows.join(" ").replace('"', ""), "aAC bNS cWA");
}

fn grade_with_puppet(sandbox: &Sandbox, line: &str) -> crate::support::Ran {
    let mut command = sandbox.command(&format!("grade {line} --tests t --sandbox off"));
    command.env("PYTHON", crate::support::puppet().join(" ")).output().unwrap().into()
}

fn three_students() -> Sandbox {
    Sandbox::with(&[
        ("t/1.in", crate::support::FIVE),
        ("class/ann/main.py", "solve"),
        ("class/bob/main.py", "say 1"),
        ("class/cho/essay.hwp", ""),
    ])
}

#[test]
fn the_students_of_a_class_may_be_given_one_by_one() {
    let sandbox = three_students();
    for paths in ["class", "class/ann class/bob/ class/cho"] {
        let ran = grade_with_puppet(&sandbox, &format!("{paths} --format json")).exits(1);
        assert_eq!([ran.column("student"), ran.column("verdict")], ["ann bob cho", "AC WA NS"]);
    }
}

#[test]
fn a_table_loses_no_student_or_column_unless_forced() {
    let sandbox = three_students();
    grade_with_puppet(&sandbox, "class --csv g.csv").exits(1);
    grade_with_puppet(&sandbox, "./class --csv g.csv").exits(1);
    let table = sandbox.read("g.csv");
    for (text, paths, cause) in [
        (table.clone(), "class/ann", "its row for ann, bob, cho; --force"),
        (table.replace("path,", "bonus,path,"), "class", "its column `bonus`"),
        (table.trim_end().to_owned() + ",late\r\n", "class", "its column number 14"),
    ] {
        sandbox.write("g.csv", &text);
        let line = format!("{paths} --csv g.csv");
        grade_with_puppet(&sandbox, &line).exits(2).says(cause).prints("");
        assert_eq!(sandbox.read("g.csv"), text);
        grade_with_puppet(&sandbox, &format!("{line} --force")).says("the old files are in");
    }
}

#[test]
fn a_report_states_the_time_limit_that_a_private_test_broke() {
    let sandbox = three_students();
    sandbox.write("class/bob/main.py", "spin");
    grade_with_puppet(&sandbox, "class --feedback f --time-limit 0.5 --shrink-limit 0").exits(1);
    assert!(sandbox.read("f/bob/main.py.txt").contains("The time limit is 0.5 s for each test."));
}

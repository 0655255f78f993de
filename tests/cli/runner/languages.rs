//! `judge` on source files, with each language's real compiler.

use crate::support::{FIVE, Ran, Sandbox, skip};

/// Each reads `FIVE`, and prints its last number.
const SOLUTIONS: [(&str, &str, &str); 6] = [
    (
        "a.c",
        "gcc",
        "#include <stdio.h>\nint main(){int x,z=0;while(scanf(\"%d\",&x)==1)z=x;\n#if BOJ && \
         ONLINE_JUDGE\nprintf(\"%d\\n\",z);\n#endif\n}",
    ),
    (
        "-풀이 1.cc",
        "g++",
        "#include <iostream>\nint main(){int x,z=0;while(std::cin>>x)z=x;std::cout<<z;}",
    ),
    (
        "17143.java",
        "javac",
        "package a.b; public class 낚시 { public static void main(String[] a){var s=new \
         java.util.Scanner(System.in);int \
         z=0;while(s.hasNextInt())z=s.nextInt();System.out.println(z);}}",
    ),
    ("random.py", PYTHON, "import random, sys\nprint(sys.stdin.read().split()[-1])"),
    (
        "a.js",
        "node",
        "console.log(require('fs').readFileSync(0,'utf8').trim().split(/\\s+/).pop())",
    ),
    (
        "a.b.rs",
        "rustc",
        "fn main(){let t=std::io::read_to_string(std::io::stdin()).unwrap();\
         println!(\"{}\",t.split_whitespace().last().unwrap());}",
    ),
];
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// CI sets the variable where it has installed them all, so that no test is skipped there.
pub fn has(tool: &str) -> bool {
    let is_installed = which::which(tool).is_ok();
    assert!(is_installed || std::env::var_os("FISHKING_TEST_ALL_LANGUAGES").is_none(), "no {tool}");
    if !is_installed {
        skip(&format!("a test with {tool}"), "it is not installed");
    }
    is_installed
}

fn judge(name: &str, source: impl AsRef<[u8]>) -> Ran {
    let sandbox = Sandbox::with(&[("1.in", FIVE)]);
    sandbox.write(name, source);
    let ran = sandbox
        .command("judge 1.in --format json")
        .arg(format!("./{name}"))
        .output()
        .unwrap()
        .into();
    assert_eq!(sandbox.files("").len(), 2);
    ran
}

#[test]
fn every_language_is_built_and_judged_in_utf8_and_in_cp949() {
    for (name, tool, source) in SOLUTIONS.into_iter().filter(|(_, tool, _)| has(tool)) {
        let text = format!("{} 상어\n{source}", if tool == PYTHON { "#" } else { "//" });
        judge(name, format!("\u{feff}{text}")).exits(0).says("allowed");
        judge(name, encoding_rs::EUC_KR.encode(&text).0).exits(0);
        let broken = judge(name, "))) oops").exits(1);
        assert_eq!(broken.column("verdict"), "CE", "{name}");
        assert!(broken.column("stderr").contains("oops"), "{broken:?}");
    }
}

#[test]
fn each_language_has_its_allowance_unless_a_limit_is_given() {
    if has(PYTHON) && has("javac") {
        judge("a.py", SOLUTIONS[3].2).says("Python, allowed 5 s and 1056 MB");
        judge("a.java", "class A {}")
            .says("Java, allowed 3 s and 1040 MB")
            .shows("no class has a `main`");
        let sandbox =
            Sandbox::with(&[("1.in", FIVE), ("a.py", "input()\nx = b'1' * (300 << 20)\nprint(5)")]);
        sandbox
            .run("judge a.py 1.in --memory-limit 100 --time-limit 9")
            .exits(1)
            .says("9 s and 100 MB")
            .shows("MLE");
    }
}

#[test]
fn the_compiler_can_be_chosen_and_a_missing_one_is_exit_2() {
    let sandbox = Sandbox::with(&[
        ("1.in", FIVE),
        ("a.c", "int puts(const char*);int main(){puts(WORD);}"),
        ("a.py", ""),
    ]);
    let with = |line, variable, value| {
        Ran::from(sandbox.command(line).env(variable, value).output().unwrap())
    };
    with("judge 1.in a.c", "CC", "no-such-cc").exits(2).says("`no-such-cc`, which CC names");
    with("judge 1.in a.py", "PYTHON", "no-such-python").exits(2).says("PYTHON");
    if has("gcc") {
        with("judge 1.in a.c", "CC", "gcc -DWORD=\"5\"").exits(0);
    }
}

/// Wine has no compiler, so there the puppet stands in for Python.
#[test]
fn a_source_is_copied_checked_and_run_through_its_tool() {
    let sandbox = Sandbox::with(&[("1.in", FIVE), ("풀이.py", "solve"), ("bad.py", "")]);
    let puppet = crate::support::puppet().join(" ");
    let run = |line| Ran::from(sandbox.command(line).env("PYTHON", &puppet).output().unwrap());
    run("judge 1.in 풀이.py").exits(0).shows("AC");
    assert_eq!(
        run("grade --sandbox auto . --tests 1.in --format json").exits(1).column("verdict"),
        "CE AC"
    );
}

#[test]
fn what_baekjoon_built_builds_and_runs_in_a_clean_folder_and_environment() {
    let scratch = "#include <stdio.h>\nmain(){if(fopen(\"t\",\"r\"))return 1;fopen(\"t\",\"w\");\
                   remove(\"Main\");printf(\"%d\",abs(-5));}";
    let sandbox = Sandbox::with(&[
        ("t.in", &FIVE.repeat(3)),
        ("tmp/package.json", "{\"type\": \"module\"}"),
        ("s.c", scratch),
        ("s.c++", "#include <bits/stdc++.h>\nint main(){std::cout<<uint64_t(5);}"),
        ("s.js", "require('fs'); console.log(5)"),
    ]);
    sandbox.write("s.py", encoding_rs::EUC_KR.encode("# coding test\nprint(5) # 상어").0);
    for (name, tool) in [("s.c", "gcc"), ("s.c++", "g++"), ("s.js", "node"), ("s.py", PYTHON)] {
        if has(tool) {
            let mut command = sandbox.command(&format!("judge t.in {name}"));
            command.env("FORCE_COLOR", "1").env("TMPDIR", sandbox.path("tmp"));
            Ran::from(command.output().unwrap()).exits(0);
        }
    }
    assert_eq!(sandbox.files("tmp"), ["package.json"]);
}

#[cfg(unix)]
#[test]
fn a_broken_toolchain_is_passed_over_and_never_blamed_on_a_solution() {
    let sandbox = Sandbox::with(&[
        ("1.in", FIVE),
        ("a.c", SOLUTIONS[0].2),
        ("stubs/gcc", "#!/bin/sh\necho no developer tools >&2; exit 1"),
    ]);
    let ran = sandbox
        .shell("chmod +x stubs/gcc; CC=stubs/gcc fishking grade a.c --tests 1.in --sandbox auto");
    assert!(!ran.exits(2).says("no developer tools").stdout.contains("CE"));
    if has("gcc") {
        sandbox.shell("PATH=$PWD/stubs:$PATH fishking judge 1.in a.c").exits(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_short_run_is_charged_its_own_memory() {
    if has("gcc") && !crate::support::skips_under_qemu("memory", "QEMU's own is counted") {
        let eater = "#include <stdio.h>\nvolatile char a[SIZE];int main(){\
                     for(int i=0;i<SIZE;i+=4096)a[i]=1;puts(\"5\");}";
        let sandbox = Sandbox::with(&[("a.in", &FIVE.repeat(10))]);
        // Solving this large board raises fishking's own peak memory.
        sandbox.write("b.in", crate::support::still_board(1000, 1000));
        for (size, verdict) in [("1", "AC"), ("(9<<20)", "MLE")] {
            sandbox.write("s.c", eater.replace("SIZE", size));
            let ran = sandbox
                .run("judge a.in b.in s.c --memory-limit 6 --shrink-limit 0.001 --format json");
            assert!(ran.column("verdict").starts_with(&[verdict; 10].join(" ")), "{ran:?}");
        }
    }
}

#[test]
fn a_hint_says_what_is_true_and_comes_first() {
    if !has("gcc") {
        return;
    }
    let solution = |ending: &str| {
        let lookup = "int z;while(scanf(\"%d\",&z)==1);";
        format!("#include <stdio.h>\nint main(){{{lookup}{ending};}}")
    };
    for (ending, kind) in [
        ("printf(\"7%d\",z)", "extra_output"),
        ("printf(\"board: 0 0\\n%d\",z+1)", "extra_text"),
        ("freopen(\"output.txt\",\"w\",stdout);printf(\"%d\",z)", "output_file"),
        ("printf(\"%d\",z+1)", ""),
    ] {
        assert_eq!(judge("a.c", solution(ending)).exits(1).column("kind"), kind);
    }
    let sandbox = Sandbox::with(&[("1.in", FIVE), ("a.c", &solution("printf(\"z=%d\",z)"))]);
    sandbox.write("b.c", "int main() { return oops; }");
    sandbox.write("c.c", "int main() {}");
    sandbox.run("grade --sandbox auto a.c b.c c.c --tests 1.in --csv g.csv --feedback f").exits(1);
    assert!(sandbox.read("f/c.c.txt").lines().nth(3).unwrap().starts_with("Hint: The program"));
    let sheet = sandbox.read("g.csv");
    assert!(sheet.contains(",\"The right answer is there") && sheet.contains("oops"), "{sheet}");
}

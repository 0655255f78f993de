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
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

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
    assert_eq!(run("grade . --tests 1.in --format json").exits(1).column("verdict"), "CE AC");
}

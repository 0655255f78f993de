//! No command replaces a file of another kind, or one that it reads.

use crate::support::{FIVE, SAMPLE, Sandbox};

#[test]
fn a_slip_in_an_outputs_name_destroys_nothing() {
    let files = [
        ("x/1.in", SAMPLE),
        ("x/2.in", FIVE),
        ("NOTES", "PK notes"),
        ("a.cpp", "/*\n2 2 0\n*/"),
        ("g/000001.in", "words"),
    ];
    let sandbox = Sandbox::with(&files);
    sandbox.zip("doc.zip", &[("word/document.xml", "text")]);
    sandbox.run("export x --judge plain -o x.zip").exits(0);
    let zips = || ["doc.zip", "x.zip"].map(|name| std::fs::read(sandbox.path(name)).unwrap());
    let before = zips();
    for (line, code) in [
        ("trace --svg x/1.in x/2.in", 2),
        ("bench --plot x/1.in x", 2),
        ("bench --save x/1.in x", 2),
        ("judge x/1.in --save ./x/1.in -- PUPPET say 1", 2),
        ("judge x.zip --save x.zip -- PUPPET say 1", 2),
        ("judge x/1.in --save a.cpp -- PUPPET say 1", 2),
        ("export x --judge plain -o NOTES --force", 1),
        ("export x --judge plain -o doc.zip --force", 1),
        ("export x.zip --judge dmoj -o x.zip --force", 1),
        ("gen g --force", 1),
    ] {
        sandbox.run(line).exits(code).says("replaced");
        assert!(
            files.iter().all(|(name, text)| sandbox.read(name) == *text) && zips() == before,
            "{line}"
        );
    }
    sandbox.write("x/2.out", "5\n");
    sandbox
        .run("judge x/1.in --save x/2.in -- PUPPET say 1")
        .exits(1)
        .says("2.out: this is not the answer");
    assert_eq!(sandbox.read("x/2.in"), SAMPLE);
}

// Windows has no such names.
#[cfg(unix)]
#[test]
fn a_descriptor_is_written_through() {
    let sandbox = Sandbox::with(&[("a.in", FIVE), ("log", "first\n")]);
    sandbox.shell(
        "fishking trace a.in --svg /dev/stdout >> log; fishking judge a.in --save /dev/fd/3 \
         -- true 3>> log",
    );
    let log = sandbox.read("log");
    assert!(
        log.starts_with("first\n<svg") && log.contains("second 1") && log.ends_with(FIVE),
        "{log}"
    );
}

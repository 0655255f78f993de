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

#[test]
fn a_backup_is_not_taken_for_an_earlier_export() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE)]);
    sandbox.zip("a.zip", &[("p/problem.toml", ""), ("p/tests/1.in", SAMPLE)]);
    let mut dated = zip::ZipWriter::new(std::fs::File::create(sandbox.path("b.zip")).unwrap());
    let time = zip::DateTime::from_date_and_time(2020, 1, 2, 3, 4, 6).unwrap();
    dated
        .start_file("1.in", zip::write::SimpleFileOptions::default().last_modified_time(time))
        .unwrap();
    dated.finish().unwrap();
    for backup in ["a.zip", "b.zip"] {
        sandbox.run(&format!("export t --judge plain -o {backup} --force")).exits(1).says("kept");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_replacement_keeps_the_group_of_another_users_file() {
    use std::os::unix::fs::MetadataExt;

    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/1.out", "4\n")]);
    let share =
        "chmod 755 . && chown -R 61001:61000 t && chmod 770 t && chmod 660 t/* && setpriv -V";
    if sandbox.shell(share).code != Some(0) {
        return crate::support::skip("a shared group", "only root can act as two users");
    }
    // The other user may not be let into the folder that holds the binary.
    std::fs::copy(env!("CARGO_BIN_EXE_fishking"), sandbox.path("copy")).unwrap();
    let as_member = "setpriv --reuid 61002 --regid 61002 --groups 61000";
    let emulator = std::env::var("FISHKING_TEST_EMULATOR").unwrap_or_default();
    // Another test's child may hold the copy open for a moment, between its fork and its exec.
    crate::support::wait_until(|| {
        sandbox.shell(&format!("{as_member} {emulator} ./copy solve t --write --force")).code
            == Some(0)
    });
    let file = sandbox.path("t/1.out").metadata().unwrap();
    assert_eq!((file.uid(), file.gid(), file.mode() & 0o777), (61002, 61000, 0o660));
}

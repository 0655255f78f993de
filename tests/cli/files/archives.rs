//! Zips and gzipped inputs.

use std::io::Write;

use crate::support::{FIVE, SAMPLE, SMALL, Sandbox};

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes.as_ref()).unwrap();
    packed.finish().unwrap()
}

/// The zip writer refuses some things that other writers do, so they are patched in afterwards.
fn patch(sandbox: &Sandbox, name: &str, from: &[u8], to: &[u8]) {
    let mut bytes = std::fs::read(sandbox.path(name)).unwrap();
    for at in 0..=bytes.len() - from.len() {
        if bytes[at..].starts_with(from) {
            bytes[at..at + from.len()].copy_from_slice(to);
        }
    }
    sandbox.write(name, bytes);
}

#[test]
fn a_zip_is_read_as_a_folder_is() {
    let sandbox = Sandbox::new();
    let members = [
        ("10.in", SMALL),
        ("10.out", "5\n"),
        ("2.in", SAMPLE),
        ("7.out", "1\n"),
        ("in/a", FIVE),
        ("out/a", "5\n"),
        ("__MACOSX/._2.in", "x"),
    ];
    sandbox.zip("t.zip", &members);
    sandbox
        .run("solve t.zip -j 3")
        .exits(0)
        .prints("22\tt.zip/2.in\n4\tt.zip/10.in\n5\tt.zip/in/a\n");
    assert_eq!(
        sandbox.run("check t.zip --format json").exits(1).column("status"),
        "missing wrong right orphan"
    );
    sandbox.run("validate t.zip").exits(0).says("3 valid");
    sandbox.run("trace t.zip/2.in").exits(0).shows("total 22");
    sandbox.run("judge t.zip -- PUPPET solve").exits(0).says("3 AC");
    sandbox.run("solve t.zip --write").exits(2).says("--out-dir");
    sandbox.run("solve t.zip --out-dir o").exits(0);
    sandbox.run("check t.zip --out-dir o").exits(0).says("3 right");
    assert_eq!(sandbox.files(""), ["o/10.out", "o/2.out", "o/out/a", "t.zip"]);
}

#[test]
fn no_members_name_leads_outside_the_out_dir() {
    let sandbox = Sandbox::new();
    sandbox.zip(
        "t.zip",
        &[
            ("../../a.in", FIVE),
            ("/b.in", FIVE),
            ("x\\..\\..\\c.in", FIVE),
            ("./d//e.in", FIVE),
            ("ABCD.in", FIVE),
        ],
    );
    patch(&sandbox, "t.zip", b"ABCD", b"\xb9\xdd\xb7\xca");
    sandbox.run("solve t.zip --out-dir deep/er/o").exits(0).says("5 written");
    assert_eq!(
        sandbox.files("deep/er/o"),
        ["_/_/a.out", "b.out", "d/e.out", "x/_/_/c.out", "반례.out"]
    );
    assert_eq!(sandbox.files("").len(), 6);
}

#[test]
fn what_cannot_be_read_is_called_what_it_is() {
    let sandbox = Sandbox::with(&[("plain.zip", FIVE)]);
    sandbox.run("solve plain.zip").exits(0).prints("5\n");
    for name in ["cut.zip", "locked.zip", "twice.zip"] {
        sandbox.zip(name, &[("one.in", SAMPLE), ("two.in", SMALL)]);
    }
    let whole = std::fs::read(sandbox.path("cut.zip")).unwrap();
    sandbox.write("cut.zip", &whole[..whole.len() / 2]);
    sandbox.write("zip.in", &whole);
    let mut locked = whole.clone();
    locked[whole.windows(4).position(|start| start == b"PK\x01\x02").unwrap() + 8] |= 1;
    sandbox.write("locked.zip", locked);
    patch(&sandbox, "twice.zip", b"two.in", b"one.in");
    let tar = [&[0; 257][..], b"ustar", &[0; 300]].concat();
    sandbox.write("t.tar.gz", gzip(&tar));
    sandbox.write("t.7z", b"7z\xbc\xaf\x27\x1c\0\x04");
    sandbox.write("cut.in.gz", &gzip(SAMPLE)[..40]);
    for (name, cause) in [
        ("cut.zip", "cut short"),
        ("locked.zip", "encrypted"),
        ("twice.zip", "same name"),
        ("zip.in", "a zip archive"),
        ("t.tar.gz", "a tar archive"),
        ("t.7z", "a 7z archive"),
        ("cut.in.gz", "cut short"),
    ] {
        sandbox.run(&format!("solve {name}")).exits(2).prints("").says(name).says(cause);
    }
}

#[test]
fn what_unpacks_to_junk_is_refused() {
    let sandbox = Sandbox::new();
    for (start, filler, cause) in [
        ("", "\0", "NUL"),
        ("", "a", "no case begins"),
        (FIVE, " ", "not numbers"),
        (FIVE, "1 1 1 1 1\n", "more sharks"),
    ] {
        sandbox.write("bomb.in.gz", gzip(start.to_owned() + &filler.repeat(4 << 20)));
        sandbox.run("solve bomb.in.gz").exits(1).prints("").says(cause);
    }
}

#[test]
fn a_gzipped_input_has_the_answer_file_of_a_plain_one() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE)]);
    sandbox.write("t/1.in.gz", gzip(SAMPLE));
    sandbox.write("t/2.in.gz", gzip(SMALL));
    // This one is long enough to be unpacked twice.
    sandbox.write(
        "t/3.in.gz",
        gzip(format!("{}{FIVE}", "# 1\n".repeat(60_000)) + &"# 1 \n".repeat(4 << 20)),
    );
    sandbox.write("t/3.out.gz", gzip("5\n"));
    sandbox.run("solve t --write").exits(0).says("4 files");
    assert_eq!(
        sandbox.files("t"),
        ["1.in", "1.in.gz", "1.out", "2.in.gz", "2.out", "3.in.gz", "3.out.gz"]
    );
    sandbox.run("check t").exits(0).says("4 right");
    sandbox.write("t/1.in", SMALL);
    sandbox.run("check t").exits(2).says("share the answer file");
}

#[test]
fn a_cut_zip_is_not_taken_for_a_zip_inside_it_and_odd_zips_are_called_what_they_are() {
    let sandbox = Sandbox::new();
    sandbox.zip("inner.zip", &[("9.in", FIVE), ("9.out", "5\n")]);
    let inner = std::fs::read(sandbox.path("inner.zip")).unwrap();
    let mut outer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in
        [("1.in", FIVE.as_bytes()), ("inner.zip", &inner), ("2.in", FIVE.as_bytes())]
    {
        outer.start_file(name, stored).unwrap();
        outer.write_all(bytes).unwrap();
    }
    let outer = outer.finish().unwrap().into_inner();
    for (bytes, cause) in [
        (outer[..outer.len() - 100].to_vec(), "cut short"),
        ([&inner[..], &outer[..60]].concat(), "cut short"),
        ([b"MZ\0\0", &inner[..]].concat(), "self-extracting"),
        (inner[20..].to_vec(), "split zip"),
    ] {
        sandbox.write("a.zip", bytes);
        sandbox.run("check a.zip").exits(2).says(cause);
    }
}

#[test]
fn unmarked_names_are_decoded_alike_and_marked_ones_are_utf8() {
    let sandbox = Sandbox::new();
    sandbox.zip("t.zip", &[("ABCD.in", FIVE), ("õȣ2.in", FIVE)]);
    patch(&sandbox, "t.zip", b"ABCD", "õȣ".as_bytes());
    sandbox.run("solve t.zip").exits(0).prints("5\tt.zip/õȣ2.in\n5\tt.zip/천호.in\n");
    sandbox.zip("t.zip", &[("ABCDEF.in", FIVE)]);
    patch(&sandbox, "t.zip", b"ABCDEF", "반례".as_bytes());
    sandbox.run("solve t.zip").exits(0).prints("5\tt.zip/반례.in\n");
}

#[test]
fn a_gzip_may_have_several_members_and_hold_full_width_digits() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in.gz", [gzip(FIVE), gzip(SMALL)].concat());
    sandbox.run("solve a.in.gz").exits(0).prints("5\n4\n");
    sandbox.write("a.in.gz", gzip("２ ２ １\n１ １ ０ １ ５\n".repeat(80_000)));
    sandbox.run("solve a.in.gz").exits(0).prints(&"5\n".repeat(80_000));
}

#[test]
fn a_name_whose_backslash_may_be_half_a_character_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.zip("t.zip", &[("NAME.in", crate::support::FIVE), ("NAME.out", "4\n")]);
    let mut bytes = std::fs::read(sandbox.path("t.zip")).unwrap();
    while let Some(start) = memchr::memmem::find(&bytes, b"NAME") {
        // This is 計謀 in GBK.
        bytes[start..start + 4].copy_from_slice(b"\xd3\x8b\xd6\x5c");
    }
    sandbox.write("t.zip", bytes);
    sandbox.run("check t.zip").exits(2).says("neither UTF-8 nor CP949");
}

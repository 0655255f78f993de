//! Runs the `console` blocks of the READMEs and the command reference, in order, in one directory.
//! The output must be exactly what they show, except for timings.

use crate::support::{Ran, Sandbox, with_slashes};

/// Replaces each number that is followed by a unit of time or of speed.
fn without_timings(text: &str) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    for index in 1..words.len() {
        let unit = words[index].split([',', ';', '\n']).next().unwrap();
        if (unit == "s" || unit.ends_with("/s")) && words[index - 1].parse::<f64>().is_ok() {
            words[index - 1] = "TIMING";
        }
    }
    words.join(" ")
}

fn run_examples(readme: &str, at_least: usize) {
    let sandbox = Sandbox::new();
    for folder in ["data/samples", "docs/examples"] {
        for file in
            std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().flatten()
        {
            sandbox.write(
                &format!("{folder}/{}", file.file_name().display()),
                std::fs::read(file.path()).unwrap(),
            );
        }
    }
    let blocks =
        readme.split("```console").skip(1).map(|block| block.split_once("\n```").unwrap().0);
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(examples.len() >= at_least);
    for example in examples.into_iter().map(|example| format!("{example}\n")) {
        let (line, expected) = example.split_once('\n').unwrap();
        let is_slow = line.contains(" fishing") || line.contains(" many");
        if is_slow && crate::support::skips_where_emulated(line) {
            continue;
        }
        // Both streams go to one file, as they do to one screen.
        let screen = std::fs::File::create(sandbox.path("screen")).unwrap();
        let mut command =
            sandbox.command(&line.strip_prefix("fishking ").unwrap().replace('\'', ""));
        let ran =
            Ran::from(command.stdout(screen.try_clone().unwrap()).stderr(screen).output().unwrap());
        let printed = with_slashes(&sandbox.read("screen"));
        assert!(matches!(ran.code, Some(0 | 1)), "$ {line}\n{printed}");
        assert_eq!(without_timings(&printed), without_timings(expected), "$ {line}");
    }
}

#[test]
fn the_readmes_examples_print_what_it_shows() {
    run_examples(include_str!("../../../README.md"), 7);
}

#[test]
fn the_korean_readmes_examples_print_what_it_shows() {
    run_examples(include_str!("../../../README.ko.md"), 7);
}

// JSON doubles the backslashes in Windows' paths.
#[cfg(unix)]
#[test]
fn the_references_json_examples_print_what_it_shows() {
    run_examples(include_str!("../../../docs/commands.md"), 4);
}

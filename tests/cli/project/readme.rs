//! The `console` blocks of each README, run in order in one directory. `...` stands for any text.

use crate::support::{Ran, Sandbox, with_slashes};

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    text.char_indices().any(|(skipped, _)| matches(rest, &text[skipped..]))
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
        if line.contains("docs/examples") && !crate::runner::languages::has("gcc") {
            continue;
        }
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
        assert!(
            matches!(ran.code, Some(0 | 1)) && matches(expected, &printed),
            "$ {line}\n{printed}"
        );
    }
}

#[test]
fn the_readmes_examples_print_what_it_shows() {
    run_examples(include_str!("../../../README.md"), 8);
}

#[test]
fn the_korean_readmes_examples_print_what_it_shows() {
    run_examples(include_str!("../../../README.ko.md"), 2);
}

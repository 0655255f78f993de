//! The README's `console` blocks, run in order in one directory. `...` stands for any text.

use crate::support::Sandbox;

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    text.char_indices().any(|(skipped, _)| matches(rest, &text[skipped..]))
}

#[test]
fn the_readmes_examples_print_what_it_shows() {
    let sandbox = Sandbox::new();
    for folder in ["data", "docs"] {
        std::os::unix::fs::symlink(
            format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")),
            sandbox.path(folder),
        )
        .unwrap();
    }
    let blocks = include_str!("../../README.md")
        .split("```console")
        .skip(1)
        .map(|block| block.split_once("\n```").unwrap().0);
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(examples.len() > 8);
    for example in examples.into_iter().map(|example| format!("{example}\n")) {
        let (command, expected) = example.split_once('\n').unwrap();
        let printed = sandbox.shell(&format!("exec 2>&1; {command}")).stdout;
        assert!(matches(expected, &printed), "$ {command}\n{printed}");
    }
}

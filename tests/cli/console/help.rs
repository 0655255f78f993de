//! Help, completions and the man page.

use crate::support::Sandbox;

const COMMANDS: [&str; 13] = [
    "init",
    "solve",
    "check",
    "validate",
    "gen",
    "export",
    "judge",
    "grade",
    "audit",
    "trace",
    "bench",
    "completions",
    "man",
];

#[test]
fn every_help_ends_with_an_example() {
    for command in COMMANDS.into_iter().chain([""]) {
        let help = Sandbox::new().run(&format!("{command} --help")).exits(0).stdout;
        assert!(
            help.lines().last().unwrap().starts_with(&format!("  fishking {command}")),
            "{help}"
        );
    }
}

#[test]
fn the_man_page_the_reference_and_the_completions_cover_every_command_and_flag() {
    let sandbox = Sandbox::new();
    let man = sandbox.run("man").exits(0).stdout.replace("\\-", "-");
    let completions = sandbox.run("completions bash").exits(0).stdout;
    let reference = include_str!("../../../docs/commands.md");
    for command in COMMANDS {
        assert!(man.contains(&format!("FISHKING {}", command.to_uppercase())));
        let help = sandbox.run(&format!("{command} --help")).stdout;
        for flag in help.split([' ', '\n', ',', ';']).filter(|word| word.starts_with("--")) {
            assert!(
                man.contains(flag) && completions.contains(flag) && reference.contains(flag),
                "{command} {flag}"
            );
        }
    }
}

#[test]
fn the_daily_flags_come_first_and_rare_ones_only_in_the_long_help() {
    for (command, first) in [("solve", "--write"), ("check", "--out-dir")] {
        let [short, long] =
            ["-h", "--help"].map(|flag| Sandbox::new().run(&format!("{command} {flag}")).stdout);
        let place = |text: &str| long.find(&format!("      {text}")).unwrap();
        assert!(place(first) < place("--strict") && place("--strict") < place("--exclude"));
        assert!(place("--exclude") < place("--shard") && short.contains("Answer files:"));
        assert!(["--shard", "--engine", "--no-mmap"].iter().all(|rare| !short.contains(rare)));
    }
}

#[test]
fn a_path_given_as_a_command_gets_a_tip() {
    let sandbox = Sandbox::with(&[("tests/1.in", "")]);
    sandbox.run("input.txt").exits(2).says("`fishking solve input.txt`");
    sandbox.run("tests").exits(2).says("`fishking solve tests`");
    assert!(!sandbox.run("slove").exits(2).stderr.contains("fishking solve slove"));
}

//! `problem.lock`, and `init --redraw`.

use crate::support::{FIVE, Sandbox};

/// Returns the settings of a problem that is quick to generate. They have no seed.
pub fn settings(side: u32) -> String {
    format!(
        "name = \"pond\"\n[limits]\nrows = \"2..{side}\"\ncols = \"2..{side}\"\nspeed = \"0..3\"\n"
    )
}

pub fn drawn(side: u32) -> Sandbox {
    let sandbox = Sandbox::with(&[("p/problem.toml", &settings(side))]);
    sandbox.run("init p --seed 1").exits(0);
    sandbox
}

fn tests_of(sandbox: &Sandbox) -> Vec<(String, String)> {
    let read = |name: String| (sandbox.read(&format!("p/tests/{name}")), name);
    sandbox.files("p/tests").into_iter().map(read).collect()
}

fn first_secret(sandbox: &Sandbox) -> String {
    format!("p/tests/secret/{}", sandbox.files("p/tests/secret")[0])
}

#[test]
fn the_lock_keeps_the_seed_so_a_deleted_test_comes_back() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let sandbox = drawn(3);
    let answer = "p/tests/sample/4.out";
    sandbox.write(answer, "4\r\n");
    let before = tests_of(&sandbox);
    std::fs::remove_file(sandbox.path(&first_secret(&sandbox))).unwrap();
    assert!(!sandbox.run("init p").exits(0).says(", 1 written").stderr.contains("warning"));
    assert_eq!(tests_of(&sandbox), before);
    sandbox.run("export p --judge kattis").exits(0);
    let packed = crate::problem::export::unzip(&sandbox, "pond-kattis.zip");
    assert!(packed.iter().all(|(name, text)| !name.contains("lock") && !text.contains("seed")));
    sandbox.write("p/problem.lock", "my notes");
    sandbox.run("init p --redraw").exits(2).says("problem.lock: it is damaged");
}

#[test]
fn redrawing_replaces_only_unedited_tests_of_its_own() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let sandbox = drawn(7);
    let edited = first_secret(&sandbox);
    sandbox.write(&edited, FIVE);
    sandbox.write(&edited.replace(".in", ".out"), "5\n");
    sandbox.write("p/tests/secret/hand.in", "7 7 0\n");
    let before = tests_of(&sandbox);
    sandbox.write("p/problem.toml", settings(3));
    sandbox.run("init p").exits(0).says("--redraw");
    assert_eq!(tests_of(&sandbox), before);

    let ran = sandbox.run("init p --redraw -q").exits(0).says(&edited);
    ran.says("move or remove: p/tests/secret/hand.in");
    let is_mine =
        |name: &str| name.contains("hand") || name.starts_with(&edited[8..edited.len() - 2]);
    let (mine, rest): (Vec<_>, Vec<_>) =
        tests_of(&sandbox).into_iter().partition(|(_, name)| is_mine(name));
    let mut fresh = tests_of(&drawn(3));
    fresh.retain(|(_, name)| !is_mine(name));
    assert_eq!((mine.len(), rest), (3, fresh));
    assert!(mine.iter().all(|test| before.contains(test)));
    assert!(sandbox.undo("p").iter().any(|(name, _)| name.starts_with("tests/secret/02-")));
}

#[test]
fn without_a_lock_only_the_same_bytes_prove_a_test_its_own() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let sandbox = drawn(3);
    let lock = sandbox.read("p/problem.lock");
    let remove_lock = || std::fs::remove_file(sandbox.path("p/problem.lock")).unwrap();
    remove_lock();
    sandbox.run("init p --seed 1").exits(0);
    assert_eq!(sandbox.read("p/problem.lock"), lock);
    remove_lock();
    let before = tests_of(&sandbox);
    sandbox.write("p/problem.toml", settings(4));
    sandbox.run("init p --seed 1 --redraw").exits(0).says("did not generate");
    let after = tests_of(&sandbox);
    assert!(before.iter().all(|test| after.contains(test)) && after.len() > before.len());
}

#[test]
fn limits_that_allow_only_one_case_of_a_kind_are_seen_to() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let limits = "name = \"a\"\n[limits]\nrows = 2\ncols = 2\n";
    let subtasks = "[[subtask]]\nname = \"a\"\npoints = 1\n[[subtask]]\nname = \"b\"\npoints = 1\n";
    let sandbox = Sandbox::with(&[
        ("a/problem.toml", &format!("{limits}sharks = 0\n")),
        ("b/problem.toml", &format!("{limits}{subtasks}")),
    ]);
    sandbox.run("init a").exits(2).says("gets no test").says("sharks = 0..0");
    sandbox.run("init b --seed 1").exits(0);
    sandbox.run("audit b").exits(0);
}

#[test]
fn export_refuses_tests_that_were_generated_for_other_settings() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let sandbox = drawn(4);
    let export = |flags: &str| sandbox.run(&format!("export p --judge plain --force {flags}"));
    sandbox.write("p/problem.toml", format!("time_limit = 2\n{}[titles]\nen = \"A\"", settings(4)));
    export("").exits(0);
    sandbox.write("p/problem.toml", settings(5));
    for _ in 0..2 {
        assert_eq!(export("--format json").exits(1).column("kind"), "stale_tests");
        assert_eq!(sandbox.run("init p --format json").exits(0).warnings(), ["stale_tests p"]);
    }
    export("--allow stale_tests").exits(0).says("run `fishking init p --redraw`");
    sandbox.write("p/tests/secret/hand.in", "9 9 0\n");
    sandbox.run("init p --redraw").exits(0);
    export("").exits(1).says("hand.in: ").says("move this file, or delete it");
    std::fs::remove_file(sandbox.path("p/tests/secret/hand.in")).unwrap();
    export("").exits(0);
}

#[test]
fn redrawing_respects_deletions_and_names_what_it_adds() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let sandbox = drawn(3);
    let secret = first_secret(&sandbox);
    let deleted = ["p/statement.en.md", "p/tests/sample/4.in", "p/tests/sample/4.out"];
    for file in deleted.iter().chain([&secret.as_str()]) {
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    let ran = sandbox.run("init p --redraw -q").exits(0).prints(&format!("added\t{secret}\n"));
    assert_eq!(ran.stderr, "");
    sandbox.write("p/problem.toml", settings(4));
    sandbox.run("init p --redraw").exits(0);
    assert!(!deleted.iter().any(|file| sandbox.has(file)));
    assert_eq!(sandbox.run("init p -q").exits(0).stderr, "");
    assert!(deleted.iter().all(|file| sandbox.has(file)));

    let lock = sandbox.read("p/problem.lock");
    sandbox.write("p/problem.lock", format!("<<<<<<< HEAD\n{lock}=======\n{lock}>>>>>>> b\n"));
    sandbox.run("init p").exits(2).says("keep either side, then run `fishking init p --redraw`");
}

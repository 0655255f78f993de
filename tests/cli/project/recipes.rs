//! Runs the Makefile and the git recipe of `docs/files.md`, exactly as they are printed there.

use crate::support::{Sandbox, case_of, skip, skips_under_qemu};

const MANUAL: &str = include_str!("../../../docs/files.md");

fn has(sandbox: &Sandbox, tool: &str) -> bool {
    let is_installed = sandbox.shell(&format!("{tool} --version")).code == Some(0);
    if !is_installed {
        skip("a recipe", &format!("{tool} is not installed"));
    }
    is_installed
}

#[test]
fn the_makefile_notices_an_edit_in_a_subfolder() {
    let makefile = MANUAL.split("```make\n").nth(1).unwrap().split_once("```").unwrap().0;
    let sandbox = Sandbox::with(&[("Makefile", makefile), ("tests/deep/1.in", &case_of(1))]);
    if skips_under_qemu("the Makefile", "make cannot start the binary") || !has(&sandbox, "make") {
        return;
    }
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_fishking"), sandbox.path("fishking")).unwrap();
    for answer in [1, 2] {
        sandbox.write("tests/deep/1.in", case_of(answer));
        sandbox.shell("PATH=$PWD:$PATH make").exits(0);
        assert_eq!(sandbox.read("tests/deep/1.out"), format!("{answer}\n"));
    }
}

#[test]
fn the_git_recipe_removes_the_answer_of_a_renamed_test() {
    let sandbox = Sandbox::with(&[("tests/old.in", &case_of(1)), ("tests/kept.in", &case_of(2))]);
    if !has(&sandbox, "git") {
        return;
    }
    let recipe = MANUAL.lines().find(|line| line.starts_with("git diff")).unwrap();
    let commit = "git -c user.name=test -c user.email=test@example.invalid commit -qm change";
    let history = format!("git init -q && git add tests && {commit}");
    sandbox.shell(&format!("{history} && fishking solve tests --out-dir answers")).exits(0);
    sandbox.shell(&format!("git mv tests/old.in tests/new.in && {commit} && {recipe}")).exits(0);
    assert_eq!(sandbox.files("answers"), ["kept.out", "new.out"]);
}

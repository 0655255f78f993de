//! Tests of `audit`.

use crate::support::Sandbox;

#[test]
fn random_boards_leave_gaps_that_the_suite_would_close() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --shape full --count 3").exits(0);
    sandbox.run("audit t").exits(1).shows("periods-swapped: not exposed, but suite case ");
    let objects = sandbox.run("audit t --format json").exits(1).json();
    let catcher = |name: &str| {
        objects.iter().find(|object| object["name"] == name).unwrap()["caught_by"].clone()
    };
    assert!(
        catcher("periods-swapped").is_null()
            && catcher("up-and-down-swapped").as_str().unwrap().ends_with("000001.in")
    );
    assert!(
        objects
            .iter()
            .all(|object| object["caught_by"].is_null() != object["suite_case"].is_null())
    );
}

#[test]
fn a_few_picked_tests_expose_all_that_the_set_does() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --count 60 --shape tiny").exits(0);
    sandbox.run("gen t/z --suite").exits(0);
    sandbox.run("export t --judge plain -o t.zip").exits(0);
    for set in ["t", "t.zip"] {
        let picked = sandbox.run(&format!("audit {set} --pick")).exits(0).stdout;
        assert!(picked.lines().count() <= 20, "{picked}");
        sandbox.pipe("audit --files-from -", &picked).exits(0).prints("");
        sandbox.pipe("export --files-from - --judge plain -o few.zip --force", &picked).exits(0);
    }
}

#[test]
fn cases_that_no_judge_could_use_expose_nothing() {
    let ran = Sandbox::with(&[("a.in", "1 1 1\n1 1 0 1 5\n")])
        .run("audit a.in --format json")
        .exits(1)
        .says("skipped 1 case");
    assert!(ran.json().iter().all(|object| object["caught_by"].is_null()));
}

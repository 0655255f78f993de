//! What `export` refuses in a problem, and the setter's own solutions.

use crate::problem::export::unzip;
use crate::problem::init::{FEW_TESTS, SETTINGS, small_problem};
use crate::support::{Ran, Sandbox, case_of, puppet};

/// Creates a problem whose tests reach its limits, and have different answers.
fn sound() -> Sandbox {
    Sandbox::with(&[
        (
            "p/problem.toml",
            "name = \"a\"\n[limits]\nrows = 2\ncols = 2\nspeed = \"0..2\"\nsize = \"1..8\"\n",
        ),
        ("p/statement.en.md", "Story."),
        ("p/tests/secret/1.in", "2 2 2\n1 1 1 1 4\n2 2 0 1 3\n"),
        ("p/tests/secret/2.in", "2 2 0\n"),
    ])
}

#[test]
fn each_kind_of_fault_stops_the_export_unless_it_is_allowed() {
    sound().run("export p --judge dmoj").exits(0);
    for (file, text, kind, cause) in [
        ("1.in", "2 2 2\n1 1 0 1 4\n2 2 0 1 3\n", "unreached_limit", "`speed` reaches 0 of 2"),
        ("2.in", &case_of(7), "one_answer", "have the answer 7"),
        ("2.out", "9\n", "stale_answer", "2.out: this is not its input's answer"),
        ("1.txt", &case_of(1), "unpicked_case", "1.txt: it contains a case"),
        ("more.zip", "PK", "unpicked_case", "more.zip: its cases would not be packed"),
    ] {
        let sandbox = sound();
        sandbox.write(&format!("p/tests/secret/{file}"), text);
        let ran = sandbox.run("export p --judge dmoj --preview a.html --format json").exits(1);
        assert_eq!(ran.column("kind"), kind);
        assert_eq!(sandbox.files("").iter().filter(|name| !name.starts_with("p/")).count(), 0);
        let ran = sandbox.run(&format!("export p --judge dmoj -q --allow {kind} --format json"));
        assert!(ran.exits(0).says(cause).warnings()[0].starts_with(kind));
        sandbox.run("export p/tests --judge dmoj -o bare.zip").exits(0);
    }
}

#[test]
fn judge_warns_of_a_stale_answer() {
    let sandbox = sound();
    sandbox.write("p/tests/secret/2.out", "9\n");
    sandbox.run("judge p -- PUPPET solve").exits(0).says("2.out: this is not its input's answer");
}

#[test]
fn our_solution_is_judged_by_the_moves_of_the_sharks_that_swim() {
    let sandbox = small_problem();
    let export = format!("export p --judge plain --time-limit 0.005 --force {FEW_TESTS}");
    sandbox.run("gen p/tests/any --shape full --speed 0").exits(0);
    sandbox.run(&export).exits(0);
    sandbox.run("gen p/tests/any --shape survivors --seed 2 --force").exits(0);
    sandbox.run(&export).exits(1).says("000001.in: fishking's solution").says("10000 sharks and ");
}

/// The puppet stands in for Python, and takes its steps from each file.
fn with_solutions(solutions: &[(&str, &str, u32)]) -> Sandbox {
    let sandbox = small_problem();
    std::fs::remove_dir_all(sandbox.path("p/tests/sample")).unwrap();
    let mut settings = SETTINGS.replace("1.5", "30");
    for (name, steps, points) in solutions {
        settings += &format!("[[solution]]\nfile = \"s/{name}.py\"\npoints = {points}\n");
        sandbox.write(&format!("p/s/{name}.py"), steps);
    }
    sandbox.write("p/problem.toml", settings);
    sandbox
}

fn run(sandbox: &Sandbox, line: &str) -> Ran {
    let mut command = sandbox.command(&format!("{line} --sandbox off"));
    command.env("PYTHON", puppet().join(" ")).output().unwrap().into()
}

#[test]
fn each_own_solution_must_get_just_its_points() {
    let sandbox =
        with_solutions(&[("right", "solve", 100), ("part", "say 5", 30), ("no", "say 1", 0)]);
    run(&sandbox, "judge p").exits(0).shows("s/part.py   -       AC").shows("A time limit of");
    let ran = run(&sandbox, "judge p --format json").exits(0);
    assert_eq!(ran.column("points"), "100 30 0");

    sandbox.write("p/s/part.py", "solve");
    sandbox.write("p/s/right.py", "say 5");
    run(&sandbox, "judge p")
        .exits(1)
        .says("s/part.py should get 30 points, but no test fails it")
        .says("s/right.py should get 100 points, but it gets WA on p/tests/any/b.in");
    let export = format!("export p --judge dmoj {FEW_TESTS}");
    run(&sandbox, &export)
        .exits(1)
        .says("right.py: it should get 100 points, but it gets WA")
        .says("part.py: it should get 30");
    small_problem().run("judge p").exits(2).says("[[solution]]");
}

#[test]
fn own_solutions_are_packed_with_what_is_expected_of_them() {
    let sandbox =
        with_solutions(&[("right", "solve", 100), ("part", "say 5", 30), ("no", "say 1", 0)]);
    for (judge, expected) in [
        ("kattis", "accepted/right.py rejected/no.py rejected/part.py submissions.yaml"),
        ("kattis-legacy", "accepted/right.py partially_accepted/part.py"),
        ("domjudge", "accepted/right.py"),
    ] {
        let ran = run(&sandbox, &format!("export p --judge {judge} -q {FEW_TESTS}")).exits(0);
        assert_eq!(ran.stderr.contains("it leaves out"), judge != "kattis");
        let files = unzip(&sandbox, &format!("fish-{judge}.zip"));
        let mut packed: Vec<&str> =
            files.keys().filter_map(|name| Some(name.split_once("submissions/")?.1)).collect();
        packed.sort();
        assert_eq!(packed.join(" "), expected);
    }
    let scores = &unzip(&sandbox, "fish-kattis.zip")["fish/submissions/submissions.yaml"];
    assert!(scores.contains("rejected/part.py:\n  score: 30"), "{scores}");
}

#[test]
fn no_language_gets_time_that_the_archive_does_not_grant() {
    let sandbox = with_solutions(&[("slow", "work 700 solve", 100)]);
    sandbox
        .write("p/problem.toml", sandbox.read("p/problem.toml").replace("= 30\n[t", "= 0.3\n[t"));
    for judge in ["cms", "dmoj"] {
        run(&sandbox, &format!("export p --judge {judge} {FEW_TESTS}")).exits(1).says("TLE");
    }
    run(&sandbox, "judge p").exits(1).says("with a time limit of 0.3 s");
    // This judge derives its limit from the full solutions.
    run(&sandbox, &format!("export p --judge kattis-legacy {FEW_TESTS}")).exits(0);
}

#[test]
fn a_solution_of_several_files_gets_a_folder_and_an_entry_point() {
    let sandbox = with_solutions(&[("sol", "solve\r\nimport helper", 100)]);
    sandbox.write("p/s/helper.py", "x = 1\r\nif __name__ == '__main__': input()");
    for (judge, top) in [("domjudge", ""), ("kattis", "fish/")] {
        run(&sandbox, &format!("export p --judge {judge} -o a.zip --force {FEW_TESTS}")).exits(0);
        let files = unzip(&sandbox, "a.zip");
        let packed = |name: &str| &files[&format!("{top}submissions/accepted/sol/{name}")];
        assert_eq!([packed(""), packed("main.py")], ["", "solve\nimport helper\n"]);
        assert!(packed("helper.py").starts_with("x = 1\nif"));
    }
    let expected = &unzip(&sandbox, "a.zip")["fish/submissions/submissions.yaml"];
    assert!(expected.contains("entrypoint: main.py"), "{expected}");
}

//! Checks that what the docs show keeps working, and that files of each format version still open.

use fishking::{Case, Direction, Engine, Error, ErrorKind, Shark};

use crate::problem::init::FEW_TESTS;
use crate::support::{Ran, SAMPLE, Sandbox, puppet};

const REFERENCE: &str = include_str!("../../../docs/commands.md");

/// The words that a text has as code.
fn code_words(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The first cell and the last of each row of the table that follows a heading.
fn rows_after(heading: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = REFERENCE.split_once(heading).unwrap().1.lines();
    let rows = lines.skip_while(|line| !line.starts_with('|')).take_while(|line| !line.is_empty());
    rows.skip(2).map(|row| (row.split('|').nth(1).unwrap(), row.rsplit('|').nth(1).unwrap()))
}

#[test]
fn every_flag_of_a_synopsis_is_known_to_its_command() {
    let sandbox = Sandbox::new();
    let mut help = String::new();
    let mut flags = 0;
    for line in REFERENCE.lines().filter(|line| line.starts_with("    ")) {
        if let Some(rest) = line.strip_prefix("    fishking ") {
            help = sandbox.run(&format!("{} --help", rest.split(' ').next().unwrap())).stdout;
        }
        let words = line.split([' ', '[', ']']).filter(|_| !line.contains("other than"));
        for flag in words.filter(|word| word.len() > 2 && word.starts_with("--")) {
            assert!(help.contains(&format!(" {flag}")), "{line}: {flag}");
            flags += 1;
        }
    }
    assert!(flags > 50);
    for (line, names) in [
        ("solve --engine", "auto parallel serial reference"),
        ("gen --shape", "random full tiny sparse tall wide walls periods pileup survivors"),
        (
            "export --judge",
            "plain kattis kattis-legacy bapctools domjudge dmoj polygon hydro qduoj",
        ),
        ("export --judge", "cms hackerrank hackerrank-flat"),
        ("export --allow", "unreached_limit one_answer stale_answer unpicked_case solution_fails"),
        ("judge --sandbox", "auto require off"),
        ("solve --format", "text json csv"),
        ("completions", "bash elvish fish powershell zsh"),
    ] {
        for name in names.split(' ') {
            sandbox.run(&format!("{line} {name} --help")).exits(0);
        }
    }
}

#[test]
fn every_json_object_has_the_keys_that_the_reference_shows() {
    let sandbox = stored_problem(include_str!("../stored/3-problem.toml"));
    let solution = "[[solution]]\nfile = \"a.py\"\npoints = 100\n";
    sandbox.write("p/problem.toml", sandbox.read("p/problem.toml") + solution);
    for (name, text) in [
        ("1.in", SAMPLE),
        ("p/a.py", "solve"),
        ("o/1.in", "2 2 0"),
        ("o/1.out", "1\n"),
        ("o/2.out", "1\n"),
    ] {
        sandbox.write(name, text);
    }
    sandbox.write("b.json", include_str!("../../../data/bench/zen3-2-cores.json"));
    let mut printed = String::new();
    for line in [
        "solve 1.in --write --stats",
        "solve o --write --force --prune",
        "validate o --fix",
        "solve absent 1.in --force",
        "check 1.in",
        "validate 1.in",
        "gen g",
        "gen",
        &format!("export p --judge cms --sandbox off {FEW_TESTS}"),
        "judge 1.in --stress 60 --shrink-limit 0.001 -- PUPPET read say 22",
        "judge 1.in -- PUPPET say 1",
        "judge p -- PUPPET solve",
        "judge p --sandbox off",
        "grade p/a.py --sandbox off --tests p --csv g.csv",
        "trace 1.in --seconds 2",
        "audit p",
        "audit 1.in --pick",
        "bench 1.in -j 1 --runs 1 -- PUPPET solve",
        "bench --compare b.json",
    ] {
        let mut command = sandbox.command(&format!("--format json {line}"));
        printed += &Ran::from(command.env("PYTHON", puppet().join(" ")).output().unwrap()).stdout;
    }

    // These are values, or keys that only some runs have.
    let exempt = "written unchanged kept replaced removed orphan bad_input right wrong missing \
                  replaced_input secret stress CE NS verdict case other_paths failed_needs";
    for (kind, keys) in rows_after("## JSON") {
        let kind = format!("\"type\":\"{}\"", code_words(kind).next().unwrap());
        let objects: String = printed.lines().filter(|line| line.contains(&kind)).collect();
        assert!(!objects.is_empty(), "{kind}");
        for key in code_words(keys).filter(|word| !word.starts_with('-')) {
            let is_exempt = exempt.split(' ').any(|word| word == key);
            assert!(is_exempt || objects.contains(&format!("\"{key}\":")), "{key}: {objects}");
        }
    }
    let columns = "path,language,verdict,passed,total,first_failure,seconds,peak_mb,cause,student,\
                   hint,points,max_points";
    assert!(sandbox.read("g.csv").starts_with(&format!("\u{feff}{columns}")));
}

/// The default settings as some version stored them, with a test in each subtask.
fn stored_problem(settings: &str) -> Sandbox {
    Sandbox::with(&[
        ("p/problem.toml", settings),
        ("p/statement.en.md", "A story.\n\n{{limits}}\n\n{{subtasks}}\n\n{{samples}}\n"),
        ("p/tests/1-still/a.in", "2 2 1\n1 1 0 1 1\n"),
        ("p/tests/2-small/a.in", "2 2 1\n1 1 99 1 5\n"),
        ("p/tests/3-slow/a.in", "20 2 1\n1 1 9 1 5\n"),
        ("p/tests/4-full/a.in", "20 2 1\n1 1 99 1 5\n"),
    ])
}

/// The program fails only the first subtask, which the others did not need before version 4.
#[test]
fn a_stored_problem_of_each_version_gives_the_same_points() {
    for (settings, points) in [
        (include_str!("../stored/3-problem.toml"), 85),
        (include_str!("../stored/4-problem.toml"), 25),
    ] {
        let sandbox = stored_problem(settings);
        sandbox.run("validate p").exits(0);
        let ran = sandbox.run("judge p --shrink-limit 0 -- PUPPET say 5");
        ran.shows(&format!("\n{points} of 100 points"));
    }
}

#[test]
fn a_stored_lock_still_proves_its_tests() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let sandbox = Sandbox::with(&[
        ("p/problem.toml", &crate::problem::redraw::settings(3)),
        ("p/problem.lock", include_str!("../stored/5-problem.lock")),
        ("p/tests/sample/1.in", SAMPLE),
    ]);
    sandbox.run("init p --redraw").exits(0).says("1 removed");
    assert!(sandbox.read("p/problem.lock").contains("seed = \"7\""));
}

#[test]
fn the_lock_of_version_5_still_vouches_for_its_tests() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let lock = include_str!("../stored/5-easy.lock");
    let settings = include_str!("../../../docs/examples/easy.toml");
    let sandbox = Sandbox::with(&[("p/problem.toml", settings), ("p/problem.lock", lock)]);
    sandbox.run("init p").exits(0);
    assert!(sandbox.read("p/problem.lock").ends_with(lock.split_once("[tests]").unwrap().1));
    sandbox.write("p/problem.lock", lock);
    sandbox.run("export p --judge kattis").exits(0);
    sandbox.write("p/problem.toml", settings.replace("0..20", "0..21"));
    sandbox.run("export p --judge dmoj").exits(1).says("--allow stale_tests");
}

#[test]
fn a_stored_benchmark_of_each_version_opens_and_compares() {
    let sandbox = Sandbox::with(&[
        ("1.json", include_str!("../stored/1-bench.json")),
        ("2.json", include_str!("../stored/2-bench.json")),
        ("3.json", include_str!("../stored/3-bench.json")),
        ("4.json", include_str!("../stored/4-bench.json")),
    ]);
    for version in 1..=4 {
        let ran =
            sandbox.run(&format!("bench --compare {version}.json --plot p.svg --format json"));
        assert!(!ran.exits(0).column("files_per_second").is_empty());
    }
    sandbox.run("bench --compare 1.json 2.json 3.json 4.json").exits(0);
}

#[test]
fn every_error_kind_keeps_its_name() {
    use ErrorKind::*;
    let kinds = [
        NoCase,
        CaseCount,
        TooFewSharks,
        StrayNumbers,
        FieldCount,
        NotANumber,
        OutOfRange,
        SharedCell,
        Encoding,
        TooLarge,
        NotCanonical,
        EqualSizes,
        Read,
    ];
    let documented = rows_after("### Errors").flat_map(|(kinds, _)| code_words(kinds));
    let documented = Vec::from_iter(documented);
    for kind in kinds {
        assert!(documented.contains(&kind.into()), "{kind:?}");
    }
    // The kinds that only the command has are constants, in several folders.
    let sources = super::layout::files_below(&super::layout::root().join("src"));
    let sources: String = sources.iter().flat_map(std::fs::read_to_string).collect();
    for name in documented {
        let is_a_constant = ["new", "not_about_data"]
            .iter()
            .any(|how| sources.contains(&format!("{how}(\"{name}\")")));
        assert!(is_a_constant || kinds.map(<&str>::from).contains(&name), "{name}");
    }
}

/// Most of this is checked by compiling it.
#[test]
fn the_librarys_items_keep_their_types_and_traits() {
    use std::fmt::{Debug, Display};
    use std::hash::Hash;
    use std::panic::{RefUnwindSafe, UnwindSafe};

    fn value<T: Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {
    }
    fn small<T: Copy + Hash>() {}
    fn error<T: std::error::Error + Display>() {}
    let _ = (value::<Case>, value::<Shark>, value::<Direction>, value::<Engine>, value::<Error>);
    let _ = (small::<Shark>, small::<Direction>, small::<Engine>, error::<Error>);
    let _: [fn(&Error) -> Option<usize>; 2] = [Error::line, Error::column];
    let _: [fn(&Case) -> u32; 2] = [Case::rows, Case::cols];

    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&'static str) -> Result<Case, Error> = fishking::validate;
    let _: fn(&str) -> Result<Case, Error> = str::parse;
    let _: fn(u8) -> Result<Direction, Error> = Direction::try_from;
    let _ = (value::<ErrorKind>, small::<ErrorKind>);

    let directions = [Direction::Up, Direction::Down, Direction::Right, Direction::Left];
    assert_eq!(directions.map(|direction| direction as u8), [1, 2, 3, 4]);
    let shark =
        Shark { row: 1_u32, col: 2_u32, speed: 0_u32, direction: Direction::Up, size: 7_u32 };
    let case: Result<Case, Error> = Case::new(2_u32, 3_u32, [shark]);
    let cases: Result<Vec<Case>, Error> =
        fishking::parse(case.as_ref().unwrap().to_string().into_bytes());
    let case = case.unwrap();
    assert_eq!(
        (case.sharks().len(), case.sharks().next(), &cases.unwrap()[0]),
        (1, Some(shark), &case)
    );
    for engine in
        [Engine::default(), Engine::Auto, Engine::Parallel, Engine::Serial, Engine::Reference]
    {
        assert_eq!(fishking::solve(&case, engine), 7_u64);
    }
}

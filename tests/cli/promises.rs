//! What each release promised. Rows may be added here, but none may change.

use std::collections::BTreeSet;

use fishking::{Case, Direction, Engine, Error, ErrorKind, Shark};

use crate::support::{Ran, SAMPLE, Sandbox, puppet};

/// A flag that takes a value ends in `=`.
const FLAGS: &[(&str, &str)] = &[
    (
        "solve",
        "--glob= --files-from= --write --force --with-path --out-dir= --ext= --strict --verify \
         --engine= --no-mmap --shard= -j= --threads=",
    ),
    (
        "check",
        "--glob= --files-from= --out-dir= --ext= --strict --verify --engine= --no-mmap \
         --shard= -j= --threads=",
    ),
    ("validate", "--glob= --files-from= --kattis --no-mmap -j= --threads="),
    (
        "gen",
        "--count= --seed= --shape= --rows= --cols= --sharks= --speed= --answers --suite \
         --force -j= --threads=",
    ),
    (
        "export",
        "--glob= --files-from= --judge= -o= --output= --time-limit= --force --no-mmap -j= \
         --threads=",
    ),
    (
        "judge",
        "--glob= --files-from= --time-limit= --stress= --seed= --shrink-limit= --save= \
         -j= --threads=",
    ),
    ("trace", "--seconds= --svg="),
    (
        "bench",
        "--glob= --files-from= -j= --threads= --runs= --scale= --engine= --no-mmap --plot= \
         --time-limit=",
    ),
    ("completions", ""),
    ("man", ""),
    // The second release added these.
    ("judge", "--memory-limit= --fail-fast"),
    (
        "grade",
        "--tests= --csv= --feedback= --time-limit= --memory-limit= --shrink-limit= -j= \
         --threads=",
    ),
    ("audit", "--glob= --files-from= --pick --no-mmap -j= --threads="),
    ("bench", "--label= --save= --compare="),
    // The third release added these.
    ("init", "--seed= -j= --threads="),
    ("solve", "--prune --exclude= --pair= --root="),
    ("check", "--exclude= --pair= --root="),
    ("validate", "--exclude= --pair="),
    ("gen", "--prefix="),
    ("export", "--exclude= --pair="),
    ("audit", "--exclude= --pair="),
    ("bench", "--exclude= --pair="),
    ("judge", "--exclude= --pair= --sandbox="),
    ("grade", "--glob= --exclude= --pair= --sandbox="),
    ("trace", "--glob= --exclude= --pair="),
];

#[test]
fn every_command_and_flag_is_still_known() {
    let sandbox = Sandbox::new();
    let is_unknown = |line: &str| sandbox.run(line).stderr.contains("unexpected argument");
    assert!(is_unknown("solve --no-such-flag --help"));
    for (command, flags) in FLAGS {
        for flag in flags.split_whitespace().chain(["--format=", "-q", "--quiet"]) {
            let (flag, value) = flag.strip_suffix('=').map_or((flag, ""), |flag| (flag, "1"));
            let ran = sandbox.run(&format!("{command} {flag} {value} --help"));
            assert!(
                ran.code == Some(0) || ran.stderr.contains("invalid value '1'"),
                "{command} {flag}: {ran:?}"
            );
        }
    }
    for (line, names) in [
        ("solve --engine", "auto parallel serial reference"),
        ("gen --shape", "random full tiny sparse tall wide walls periods pileup survivors"),
        (
            "export --judge",
            "plain kattis kattis-legacy domjudge dmoj polygon hydro qduoj cms hackerrank \
             hackerrank-flat",
        ),
        ("export --judge", "bapctools"),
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
fn every_json_object_still_has_its_keys() {
    let sandbox = third_release_problem();
    for (name, text) in
        [("1.in", SAMPLE), ("a.py", "solve"), ("o/1.in", SAMPLE), ("o/2.out", "1\n")]
    {
        sandbox.write(name, text);
    }
    let judge = "judge 1.in --stress 60 --shrink-limit 0.001 -- PUPPET read say 22";
    let bench = "bench 1.in -j 1 --runs 1 -- PUPPET solve";
    for (line, kind, keys) in [
        ("solve 1.in --write", "answer", "path case answer answer_path status"),
        ("check 1.in", "check", "path case status answer found answer_path"),
        ("validate 1.in", "valid", "path"),
        ("gen g", "file", "path status"),
        ("gen", "case", "input"),
        ("export 1.in --judge plain -o a.zip", "archive", "path judge status tests samples"),
        (judge, "verdict", "path case verdict seconds answer printed cause stderr"),
        (judge, "stress", "passed seed"),
        (judge, "shrunk", "path case verdict answer printed cause stderr input runs cut_short"),
        (
            "trace 1.in --seconds 2",
            "second",
            "case second caught eaten total meals row column eater",
        ),
        (bench, "machine", "processor cores vectors os version"),
        (
            bench,
            "timing",
            "workload engine threads median_seconds files_per_second speedup efficiency \
             serial_share spread seconds read_seconds files bytes megabytes_per_second noisy \
             too_short",
        ),
        (bench, "race", "workload threads seconds ratio"),
        ("solve absent", "error", "path kind line column message"),
        // The second release added these.
        (judge, "verdict", "cpu_seconds peak_bytes near_limit stdout"),
        (judge, "shrunk", "stdout"),
        ("judge 1.in -- PUPPET say 1", "hint", "kind message"),
        (
            "grade a.py --sandbox auto --tests 1.in --csv g.csv",
            "grade",
            "path language verdict passed total not_run first_failure cause seconds \
             peak_bytes",
        ),
        ("audit 1.in", "mistake", "name kind description caught_by suite_case"),
        ("audit 1.in --pick", "pick", "path"),
        (
            "bench 1.in -j 1 --runs 1 --save b.json",
            "machine",
            "label date memory_bytes physical_cores logical_cores",
        ),
        (bench, "timing", "repeats"),
        (
            "bench --compare b.json",
            "comparison",
            "path label workload threads files_per_second \
             megabytes_per_second",
        ),
        // The third release added these.
        ("solve 1.in", "answer", "rows cols sharks"),
        ("solve o --write --prune", "removed", "path reason input"),
        ("solve 1.in --force", "warning", "kind path message"),
        ("export p --judge cms", "archive", "notes names names_path"),
        ("judge p -- PUPPET solve", "points", "points max_points subtasks"),
        ("audit p", "coverage", "subtask exposed can_show missed"),
        (
            "grade a.py --sandbox auto --tests p --csv g.csv",
            "grade",
            "student hint points max_points subtasks",
        ),
        (bench, "machine", "efficiency_cores cpu_limit memory_limit_bytes"),
        (bench, "timing", "run_seconds interval cpu_usage drift busy note"),
        ("bench --compare b.json", "comparison", "version engine vectors"),
    ] {
        let mut command = sandbox.command(&format!("--format json {line}"));
        let ran = Ran::from(command.env("PYTHON", puppet().join(" ")).output().unwrap());
        let objects: Vec<_> = ran.objects().collect();
        let object = objects.iter().find(|object| object["type"] == kind).expect(kind);
        let levels =
            [object, &object["meals"][0]].into_iter().filter_map(|level| level.as_object());
        let found: BTreeSet<&str> =
            levels.flat_map(|level| level.keys()).map(String::as_str).collect();
        assert!(keys.split(' ').all(|key| found.contains(key)), "{object}");
    }
    let columns = "\u{feff}path,language,verdict,passed,total,first_failure,seconds,peak_mb,cause";
    assert!(
        sandbox.read("g.csv").starts_with(&format!("{columns},student,hint,points,max_points"))
    );
    for (command, columns) in [
        ("solve", "path,case,rows,cols,sharks,answer,error"),
        ("check", "path,case,status,answer,found,answer_path,error"),
    ] {
        let printed = sandbox.run(&format!("{command} 1.in --format csv")).stdout;
        assert!(printed.trim_start_matches('\u{feff}').starts_with(columns), "{printed}");
    }
}

/// The settings that the third release's `init` wrote, with a test in each subtask.
fn third_release_problem() -> Sandbox {
    Sandbox::with(&[
        ("p/problem.toml", include_str!("third-release-problem.toml")),
        ("p/statement.en.md", "A story.\n\n{{limits}}\n\n{{subtasks}}\n\n{{samples}}\n"),
        ("p/tests/1-still/a.in", "2 2 1\n1 1 0 1 1\n"),
        ("p/tests/2-small/a.in", "2 2 1\n1 1 99 1 5\n"),
        ("p/tests/3-slow/a.in", "20 2 1\n1 1 9 1 5\n"),
        ("p/tests/4-full/a.in", "20 2 1\n1 1 99 1 5\n"),
    ])
}

#[test]
fn what_the_third_release_stored_still_opens_and_means_the_same() {
    let sandbox = third_release_problem();
    sandbox.run("validate p").exits(0);
    // Its subtasks do not need each other, so failing the first costs only that one's points.
    sandbox.run("judge p --shrink-limit 0 -- PUPPET say 5").shows("\n85 of 100 points");
    sandbox.write("b.json", include_str!("third-release-bench.json"));
    let ran = sandbox.run("bench --compare b.json --plot p.svg --format json").exits(0);
    assert_eq!((ran.column("label"), ran.column("threads")), ("third third".into(), "1 2".into()));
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
        WrongAnswer,
        Disagreement,
        Usage,
        Read,
        Write,
        Start,
        SharedAnswer,
        OutOfMemory,
    ];
    let names = "no_case case_count too_few_sharks stray_numbers field_count not_a_number \
                 out_of_range shared_cell encoding \
         too_large not_canonical equal_sizes wrong_answer disagreement usage read write start \
         shared_answer out_of_memory";
    assert_eq!(serde_json::json!(kinds), serde_json::json!(names.split(' ').collect::<Vec<_>>()));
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

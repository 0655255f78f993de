//! Every judge's layout for bare tests, as one table. `hosted` adds what a whole problem needs.

/// In a path, `#` stands for a test's number.
pub struct JudgeLayout {
    pub name: &'static str,
    pub platform: Platform,
    /// Whether everything lies in one folder, named as the zip is.
    pub wrapped: bool,
    pub numbering: Numbering,
    /// The input and the answer of a test.
    pub tests: [&'static str; 2],
    /// Where the official samples go, if the judge has samples.
    pub samples: Option<[&'static str; 2]>,
    /// Other files, as paths and templates. `Bare::fill` lists the placeholders.
    pub files: &'static [(&'static str, &'static str)],
    /// What is left for the user to do.
    pub advice: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Numbering {
    /// From 1, all as wide as the last, so that they sort as text.
    Aligned,
    /// From `first`, padded to at least `digits`.
    Padded { first: usize, digits: usize },
}

/// The judges whose formats hold more than tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    TestsOnly,
    Kattis,
    /// Kattis's format without points, which BAPCtools refuses.
    Bapctools,
    KattisLegacy,
    DomJudge,
    Dmoj,
    Hydro,
    Qduoj,
    Cms,
}

const STATEMENT: &str = include_str!("package/problem.en.tex");
pub const ANSWER_VALIDATOR: (&str, &str) =
    ("answer_validators/validate_answer.cpp", include_str!("package/validate_answer.cpp"));
pub const VALIDATOR: (&str, &str) =
    ("input_validators/validate.cpp", include_str!("package/validate.cpp"));
pub const SOLUTION: (&str, &str) =
    ("submissions/accepted/solution.cpp", include_str!("package/solution.cpp"));
const LEGACY_STATEMENT: (&str, &str) = ("problem_statement/problem.en.tex", STATEMENT);
const LEGACY_YAML: (&str, &str) =
    ("problem.yaml", "name: Fishing King\nuuid: @UUID@\nlimits:\n  memory: 512\n");

const KATTIS_YAML: &str = "\
problem_format_version: 2025-09
name: Fishing King
uuid: @UUID@
limits:
  time_limit: @SECONDS@
  time_resolution: @SECONDS@
  memory: 512
";

const CMS_YAML: &str = "\
name: \"@NAME@\"
title: Fishing King
n_input: @COUNT@
score_mode: max
token_mode: disabled
time_limit: @SECONDS@
memory_limit: 512
infile: \"\"
outfile: \"\"
primary_language: en
public_testcases: all
";

const PLAIN: JudgeLayout = JudgeLayout {
    name: "plain",
    wrapped: false,
    numbering: Numbering::Aligned,
    tests: ["#.in", "#.out"],
    samples: None,
    files: &[],
    platform: Platform::TestsOnly,
    advice: None,
};

const KATTIS_LEGACY: JudgeLayout = JudgeLayout {
    name: "kattis-legacy",
    platform: Platform::KattisLegacy,
    wrapped: true,
    tests: ["data/secret/#.in", "data/secret/#.ans"],
    samples: Some(["data/sample/sample-#.in", "data/sample/sample-#.ans"]),
    files: &[LEGACY_YAML, LEGACY_STATEMENT, VALIDATOR, SOLUTION],
    ..PLAIN
};

const KATTIS: JudgeLayout = JudgeLayout {
    name: "kattis",
    platform: Platform::Kattis,
    files: &[
        ("problem.yaml", KATTIS_YAML),
        ("statement/problem.en.tex", STATEMENT),
        VALIDATOR,
        ANSWER_VALIDATOR,
        SOLUTION,
    ],
    ..KATTIS_LEGACY
};

const UNPADDED: Numbering = Numbering::Padded { first: 1, digits: 1 };
const IN_FOLDERS: [&str; 2] = ["input/input#.txt", "output/output#.txt"];

pub const LAYOUTS: [&JudgeLayout; 12] = [
    &PLAIN,
    &KATTIS,
    &KATTIS_LEGACY,
    &JudgeLayout { name: "bapctools", platform: Platform::Bapctools, ..KATTIS },
    &JudgeLayout {
        name: "domjudge",
        platform: Platform::DomJudge,
        wrapped: false,
        files: &[
            LEGACY_YAML,
            ("domjudge-problem.ini", "timelimit=@SECONDS@\n"),
            LEGACY_STATEMENT,
            VALIDATOR,
            SOLUTION,
        ],
        ..KATTIS_LEGACY
    },
    &JudgeLayout {
        name: "dmoj",
        platform: Platform::Dmoj,
        files: &[("init.yml", "test_cases:\n@TESTS@")],
        advice: Some(
            "unpack it into the problem's folder on the judge; the site ignores an init.yml \
             inside an uploaded zip",
        ),
        ..PLAIN
    },
    &JudgeLayout {
        name: "polygon",
        numbering: Numbering::Padded { first: 1, digits: 2 },
        tests: ["tests/#", "tests/#.a"],
        advice: Some("add its files as tests; with no problem.xml, it is not a Polygon package"),
        ..PLAIN
    },
    &JudgeLayout {
        name: "hydro",
        numbering: UNPADDED,
        files: &[("config.yaml", "type: default\ntime: @MILLISECONDS@ms\nmemory: 512m\n@RATES@")],
        platform: Platform::Hydro,
        ..PLAIN
    },
    &JudgeLayout { name: "qduoj", platform: Platform::Qduoj, numbering: UNPADDED, ..PLAIN },
    &JudgeLayout {
        name: "cms",
        platform: Platform::Cms,
        numbering: Numbering::Padded { first: 0, digits: 1 },
        tests: IN_FOLDERS,
        files: &[("task.yaml", CMS_YAML)],
        advice: Some("unpack it into a folder named `@NAME@`, and add statement/statement.pdf"),
        ..PLAIN
    },
    &JudgeLayout {
        name: "hackerrank",
        numbering: Numbering::Padded { first: 0, digits: 2 },
        tests: IN_FOLDERS,
        ..PLAIN
    },
    &JudgeLayout {
        name: "hackerrank-flat",
        numbering: Numbering::Padded { first: 0, digits: 3 },
        tests: ["input#.txt", "output#.txt"],
        ..PLAIN
    },
];

impl JudgeLayout {
    pub fn holds_time_limit(&self) -> bool {
        self.files.iter().any(|(_, template)| template.contains("SECONDS@"))
    }
}

impl Numbering {
    pub fn first(self) -> usize {
        match self {
            Numbering::Aligned => 1,
            Numbering::Padded { first, .. } => first,
        }
    }

    /// The paths of test `index`, from 0, of `count`.
    pub fn paths(self, patterns: [&str; 2], index: usize, count: usize) -> [String; 2] {
        let digits = match self {
            Numbering::Aligned => count.to_string().len().max(2),
            Numbering::Padded { digits, .. } => digits,
        };
        let number = format!("{:0digits$}", self.first() + index);
        patterns.map(|pattern| pattern.replace('#', &number))
    }
}

//! Every judge that `export` knows, and how each numbers its tests.

/// How one judge wants its archive.
pub struct JudgeLayout {
    pub name: &'static str,
    pub platform: Platform,
    numbering: Numbering,
    /// The input and the answer of a numbered test, where `#` stands for its number.
    patterns: [&'static str; 2],
}

#[derive(Clone, Copy)]
enum Numbering {
    /// Numbers start at 1, and are padded to the width of the last, so that they sort as text.
    Aligned,
    /// Numbers start at `first`, and are padded to at least `digits`.
    Padded { first: usize, digits: usize },
}

/// The format of an archive, apart from the names of its tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Plain,
    /// Only numbered tests, with optional advice on how to use them.
    TestsOnly(Option<&'static str>),
    Kattis,
    /// Kattis's format without points, because BAPCtools refuses them.
    Bapctools,
    KattisLegacy,
    DomJudge,
    Dmoj,
    Hydro,
    Qduoj,
    Cms,
}

const fn aligned(name: &'static str, platform: Platform) -> JudgeLayout {
    JudgeLayout { name, platform, numbering: Numbering::Aligned, patterns: ["#.in", "#.out"] }
}

const UNPADDED: Numbering = Numbering::Padded { first: 1, digits: 1 };
const IN_FOLDERS: [&str; 2] = ["input/input#.txt", "output/output#.txt"];

pub const LAYOUTS: [&JudgeLayout; 12] = [
    &aligned("plain", Platform::Plain),
    &aligned("kattis", Platform::Kattis),
    &aligned("kattis-legacy", Platform::KattisLegacy),
    &aligned("bapctools", Platform::Bapctools),
    &aligned("domjudge", Platform::DomJudge),
    &aligned("dmoj", Platform::Dmoj),
    &JudgeLayout {
        name: "polygon",
        platform: Platform::TestsOnly(Some(
            "add its files as tests; with no problem.xml, it is not a Polygon package",
        )),
        numbering: Numbering::Padded { first: 1, digits: 2 },
        patterns: ["tests/#", "tests/#.a"],
    },
    &JudgeLayout { numbering: UNPADDED, ..aligned("hydro", Platform::Hydro) },
    &JudgeLayout { numbering: UNPADDED, ..aligned("qduoj", Platform::Qduoj) },
    &JudgeLayout {
        name: "cms",
        platform: Platform::Cms,
        numbering: Numbering::Padded { first: 0, digits: 1 },
        patterns: IN_FOLDERS,
    },
    &JudgeLayout {
        name: "hackerrank",
        platform: Platform::TestsOnly(None),
        numbering: Numbering::Padded { first: 0, digits: 2 },
        patterns: IN_FOLDERS,
    },
    &JudgeLayout {
        name: "hackerrank-flat",
        platform: Platform::TestsOnly(None),
        numbering: Numbering::Padded { first: 0, digits: 3 },
        patterns: ["input#.txt", "output#.txt"],
    },
];

impl JudgeLayout {
    pub fn is_named_by_its_folder(&self) -> bool {
        matches!(self.platform, Platform::Kattis | Platform::Bapctools | Platform::KattisLegacy)
    }

    /// Whether this is a Kattis format. Such an archive has a uuid, and has samples even if it is
    /// made from plain tests.
    pub fn is_kattis_format(&self) -> bool {
        self.is_named_by_its_folder() || self.platform == Platform::DomJudge
    }

    /// Whether an archive of plain tests stores a time limit.
    pub fn stores_time_limit(&self) -> bool {
        use Platform::{Bapctools, Cms, DomJudge, Hydro, Kattis};
        matches!(self.platform, Kattis | Bapctools | DomJudge | Hydro | Cms)
    }

    /// The largest memory limit that the judge's form for a problem accepts.
    pub fn max_megabytes(&self) -> Option<u64> {
        matches!(self.platform, Platform::Dmoj | Platform::Qduoj).then_some(1024)
    }

    pub fn first_number(&self) -> usize {
        match self.numbering {
            Numbering::Aligned => 1,
            Numbering::Padded { first, .. } => first,
        }
    }

    /// Formats the number of test `index`, counted from 0, among `count` tests.
    pub fn number(&self, index: usize, count: usize) -> String {
        let digits = match self.numbering {
            Numbering::Aligned => count.to_string().len().max(2),
            Numbering::Padded { digits, .. } => digits,
        };
        format!("{:0digits$}", self.first_number() + index)
    }

    pub fn numbered_paths(&self, index: usize, count: usize) -> [String; 2] {
        self.patterns.map(|pattern| pattern.replace('#', &self.number(index, count)))
    }
}

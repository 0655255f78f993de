//! Every judge that `export` knows, and how each numbers its tests.

/// How one judge wants its archive.
pub struct JudgeLayout {
    pub name: &'static str,
    pub platform: Platform,
    pub first_number: usize,
    /// Numbers are padded to at least this many digits. With `None`, they are padded to the width
    /// of the last, so that they sort as text.
    digits: Option<usize>,
    /// The input and the answer of a numbered test, where `#` stands for its number.
    patterns: [&'static str; 2],
}

/// The format of an archive, apart from the names of its tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Plain,
    Polygon,
    HackerRank,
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
    JudgeLayout { name, platform, first_number: 1, digits: None, patterns: ["#.in", "#.out"] }
}

/// A layout whose numbers start at 0, and whose inputs and answers are in separate folders.
const fn in_folders(name: &'static str, platform: Platform, digits: usize) -> JudgeLayout {
    let patterns = ["input/input#.txt", "output/output#.txt"];
    JudgeLayout { name, platform, first_number: 0, digits: Some(digits), patterns }
}

pub const LAYOUTS: [&JudgeLayout; 12] = [
    &aligned("plain", Platform::Plain),
    &aligned("kattis", Platform::Kattis),
    &aligned("kattis-legacy", Platform::KattisLegacy),
    &aligned("bapctools", Platform::Bapctools),
    &aligned("domjudge", Platform::DomJudge),
    &aligned("dmoj", Platform::Dmoj),
    &JudgeLayout {
        digits: Some(2),
        patterns: ["tests/#", "tests/#.a"],
        ..aligned("polygon", Platform::Polygon)
    },
    &JudgeLayout { digits: Some(1), ..aligned("hydro", Platform::Hydro) },
    &JudgeLayout { digits: Some(1), ..aligned("qduoj", Platform::Qduoj) },
    &in_folders("cms", Platform::Cms, 1),
    &in_folders("hackerrank", Platform::HackerRank, 2),
    &JudgeLayout {
        patterns: ["input#.txt", "output#.txt"],
        ..in_folders("hackerrank-flat", Platform::HackerRank, 3)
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

    /// Formats the number of test `index`, counted from 0, among `count` tests.
    pub fn number(&self, index: usize, count: usize) -> String {
        let digits = self.digits.unwrap_or(count.to_string().len().max(2));
        format!("{:0digits$}", self.first_number + index)
    }

    pub fn numbered_paths(&self, index: usize, count: usize) -> [String; 2] {
        self.patterns.map(|pattern| pattern.replace('#', &self.number(index, count)))
    }
}

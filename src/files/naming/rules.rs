//! The rules that name an input's answer: the usual ones, and those that a user gives.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::folders::{Folder, Folders, Located};
use super::names;
use super::words::Side;
use crate::files::disk;

/// Each input's usual answer name. The first matching row applies. `*` is any text, and `#` is
/// digits. `docs/files.md` shows this table, and a test keeps the two equal.
const USUAL_NAMES: [(&str, &str); 7] = [
    ("in/*.in", "out/*.out"),
    ("in/*", "out/*"),
    ("input/input#.txt", "output/output#.txt"),
    ("input#.txt", "output#.txt"),
    ("input.txt", "output.txt"),
    ("*.in", "*.out"),
    ("#", "#.a"),
];

pub static USUAL: LazyLock<[Rule; 7]> = LazyLock::new(|| {
    USUAL_NAMES.map(|(input, answer)| Rule {
        input: Pattern::new(input, &['*', '#']),
        answer: Pattern::new(answer, &['*', '#']),
    })
});

/// A naming rule: a pattern for inputs, and the matching pattern for their answers.
#[derive(Clone)]
pub struct Rule {
    pub input: Pattern,
    pub answer: Pattern,
}

/// The last components of a path, one of which may contain a wildcard.
#[derive(Clone)]
pub struct Pattern(Vec<Part>);

#[derive(Clone)]
struct Part {
    /// The text before the wildcard and after it, in NFC and then in NFD, as macOS spells names.
    before: [String; 2],
    after: [String; 2],
    wildcard: Option<char>,
}

/// The relative path from one file's folder to another file.
pub struct Route {
    /// The number of folders that the route first goes up.
    pub ups: usize,
    pub folders: Vec<OsString>,
    pub name: OsString,
}

/// Parses `INPUT=ANSWER`.
impl FromStr for Rule {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Rule, Self::Err> {
        const EXPECTED: &str =
            "expected INPUT=ANSWER with one `*` on each side, such as '*.inp=*.out'";
        let text = text.replace(std::path::MAIN_SEPARATOR, "/");
        // A name may also contain `=`, so the sides are split at the first one after the first
        // wildcard.
        let star = text.find('*').ok_or(EXPECTED)?;
        let equals = star + text[star..].find('=').ok_or(EXPECTED)?;
        let [input, answer] =
            [&text[..equals], &text[equals + 1..]].map(|side| side.trim_start_matches("./"));
        if [input, answer].iter().any(|side| side.matches('*').count() != 1) {
            return Err(EXPECTED);
        }
        if input.split('/').chain(answer.split('/')).any(|part| matches!(part, "" | "." | "..")) {
            return Err(
                "each side is a name, or folders and a name, with no `..` and no leading `/`",
            );
        }
        if input.eq_ignore_ascii_case(answer) {
            return Err("an input cannot be its own answer");
        }
        Ok(Rule { input: Pattern::new(input, &['*']), answer: Pattern::new(answer, &['*']) })
    }
}

impl Rule {
    /// Returns the side that a file matches. If it matches both, as `1.out` does for `*=*.out`, the
    /// longer pattern wins.
    pub fn side_of(&self, folders: &Folders, file: &Located) -> Option<Side> {
        let fit =
            |pattern: &Pattern| pattern.capture(folders, file).map(|_| pattern.fixed_length());
        match (fit(&self.input), fit(&self.answer)) {
            (None, None) => None,
            (input, answer) if input >= answer => Some(Side::Input),
            _ => Some(Side::Answer),
        }
    }

    /// Returns the route to the answer of `input`, if this rule matches it.
    pub fn to_answer(&self, folders: &Folders, input: &Located) -> Option<Route> {
        self.input.route(&self.answer, folders, input)
    }

    /// Returns the route to the input that would have this answer.
    pub fn to_input(&self, folders: &Folders, answer: &Located) -> Option<Route> {
        self.answer.route(&self.input, folders, answer)
    }

    /// Whether either side contains a folder with this literal name.
    pub fn names_folder(&self, name: &OsStr) -> bool {
        let is_named = |part: &Part| part.wildcard.is_none() && part.capture(name).is_some();
        [&self.input, &self.answer].iter().any(|side| side.0.iter().rev().skip(1).any(is_named))
    }

    /// Whether any file in the right folder matches the answer side.
    pub fn takes_any_name(&self) -> bool {
        let is_bare = |part: &Part| part.before[0].is_empty() && part.after[0].is_empty();
        self.answer.0.last().is_some_and(is_bare)
    }

    /// Whether the rule's answers end in `.out`, which `.ans` or another extension may replace.
    pub fn has_free_extension(&self) -> bool {
        self.answer.0.last().is_some_and(|part| part.after[0] == ".out")
    }
}

/// Whether a walk treats a file as an input because of its name and its folder's name.
pub fn is_usual_input(folders: &Folders, file: &Located) -> bool {
    names::has_input_extension(&file.name)
        || !names::is_answer(&file.name)
            && USUAL.iter().any(|rule| rule.input.capture(folders, file).is_some())
}

impl Pattern {
    fn new(text: &str, wildcards: &[char]) -> Pattern {
        let both_forms = |text: &str| [text.nfc().collect(), text.nfd().collect()];
        let part = |text: &str| {
            let (before, after) = text.split_once(wildcards).unwrap_or((text, ""));
            Part {
                before: both_forms(before),
                after: both_forms(after),
                wildcard: text.chars().find(|c| wildcards.contains(c)),
            }
        };
        Pattern(text.split('/').map(part).collect())
    }

    fn fixed_length(&self) -> usize {
        self.0.iter().map(|part| 1 + part.before[0].len() + part.after[0].len()).sum()
    }

    /// Returns the text that the wildcard matches, if the end of the file's path matches the
    /// pattern.
    fn capture<'a>(&self, folders: &'a Folders, file: &'a Located) -> Option<&'a [u8]> {
        let (last, above) = self.0.split_last()?;
        let mut captured =
            last.capture(names::without_gz(&file.name)).or_else(|| last.capture(&file.name))?;
        let mut folder = file.folder;
        for (height, part) in above.iter().rev().enumerate() {
            if height > 0 {
                folder = folders.above(folder);
            }
            let text = part.capture(&folder.name)?;
            if part.wildcard.is_some() {
                captured = text;
            }
        }
        Some(captured)
    }

    fn route(&self, other: &Pattern, folders: &Folders, file: &Located) -> Option<Route> {
        let captured = self.capture(folders, file)?;
        let (last, above) = other.0.split_last()?;
        Some(Route {
            ups: self.0.len() - 1,
            folders: above.iter().map(|part| part.fill(captured)).collect(),
            name: last.fill(captured),
        })
    }
}

impl Part {
    fn capture<'a>(&self, name: &'a OsStr) -> Option<&'a [u8]> {
        let in_form = |form: usize| {
            let before = self.before[form].as_bytes();
            let after = self.after[form].as_bytes();
            let (start, rest) = name.as_encoded_bytes().split_at_checked(before.len())?;
            let (middle, end) = rest.split_at_checked(rest.len().checked_sub(after.len())?)?;
            (start.eq_ignore_ascii_case(before) && end.eq_ignore_ascii_case(after))
                .then_some(middle)
        };
        in_form(0).or_else(|| in_form(1)).filter(|middle| match self.wildcard {
            None => middle.is_empty(),
            Some('#') => !middle.is_empty() && middle.iter().all(u8::is_ascii_digit),
            Some(_) => true,
        })
    }

    fn fill(&self, captured: &[u8]) -> OsString {
        let middle = if self.wildcard.is_some() { captured } else { b"" };
        disk::os_string([self.before[0].as_bytes(), middle, self.after[0].as_bytes()].concat())
    }
}

impl Route {
    /// Returns the path at which the route ends, without checking what exists on the way.
    pub fn follow(&self, folder: &Path) -> PathBuf {
        let mut path = folder.ancestors().nth(self.ups).unwrap_or(Path::new("")).to_owned();
        path.extend(&self.folders);
        path.join(&self.name)
    }

    /// Returns the folder in which the route ends, if it starts in `folder`.
    pub fn end<'a>(&self, folders: &'a Folders, mut folder: &'a Folder) -> &'a Folder {
        for _ in 0..self.ups {
            folder = folders.above(folder);
        }
        for name in &self.folders {
            folder = folders.below(folder, name);
        }
        folder
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_docs_show_the_table_of_usual_names() {
        let rows = super::USUAL_NAMES
            .map(|(input, answer)| format!("| usual | `{input}` | `{answer}` |\n"));
        assert!(include_str!("../../../docs/files.md").contains(&rows.concat()));
    }
}

//! Whose answer a file is.
//!
//! Every input that exists has a say, whether or not this run was given it. A file belongs to the
//! one with the strongest `Claim`, and to nobody if two are level.

use std::path::Path;

use super::folders::{Folders, Located};
use super::names;
use super::rules::{self, Route, Rule, USUAL};
use super::words::{self, Side};
use crate::app::files::read::text::Holds;
use crate::app::files::{is_gz, read};

/// Why an input takes a file for its answer, the strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// A row of the table of usual names.
    Usual,
    /// A rule that the user gave.
    Pair,
    /// The input's stem, plus `.out`.
    Stem,
    /// The two paths differ only by words such as `input` and `output`.
    Words,
}

/// The answer that an input gets if it has none yet.
pub struct NewAnswer {
    pub claim: Claim,
    pub route: Route,
    /// Whether it ends in `.out`, for which the user may ask for something else.
    pub has_free_extension: bool,
}

#[derive(Clone, Copy)]
pub struct Owners<'a> {
    pub folders: &'a Folders,
    pub pairs: &'a [Rule],
    /// What the user asked for in place of `out`.
    pub extension: Option<&'a str>,
}

impl<'a> Owners<'a> {
    pub fn new_answer(self, input: &Located) -> NewAnswer {
        let is_input_side = |rule: &&Rule| rule.side_of(self.folders, input) == Some(Side::Input);
        match self
            .pairs
            .iter()
            .find(is_input_side)
            .and_then(|rule| rule.to_answer(self.folders, input))
        {
            Some(route) => NewAnswer { claim: Claim::Pair, route, has_free_extension: false },
            None => self.answer_without_pairs(input),
        }
    }

    fn answer_without_pairs(self, input: &Located) -> NewAnswer {
        for rule in USUAL.iter() {
            if let Some(route) = rule.to_answer(self.folders, input) {
                return NewAnswer {
                    claim: Claim::Usual,
                    route,
                    has_free_extension: rule.has_free_extension(),
                };
            }
        }
        let name = names::with_extension(names::without_gz(&input.name), "out");
        NewAnswer { claim: Claim::Stem, route: Route::beside(name), has_free_extension: true }
    }

    /// Another input whose claim on `answer` is as strong as the `claim` that `input` has.
    ///
    /// Of two equal claims, the weaker is one that needs another spelling, as `1.in`'s on `1.OUT`
    /// does.
    pub fn rival(
        self,
        answer: &Located<'a>,
        claim: Claim,
        is_respelled: bool,
        input: &Located,
    ) -> Option<Located<'a>> {
        let is_other = |other: &Located| !self.is_same_input(input, other);
        self.claimant(answer, (claim, is_respelled), &is_other)
    }

    /// Whether any input that exists could have this answer.
    pub fn has_owner(self, answer: &Located<'a>) -> bool {
        // An answer whose input had another's word in its name may outlive it, so names suffice
        // here.
        let by_words = self.folders.partners(answer, Side::Answer);
        // `X.out` is the one name that can be given to any file X.
        let stem = Path::new(&answer.name).file_stem().unwrap_or_default();
        let is_case = |file: Located| !file.is_folder() && may_be_input(&file);
        by_words.iter().any(|input| !names::is_answer(&input.name))
            || self.claimant(answer, (Claim::Stem, true), &|_| true).is_some()
            || self.folders.spellings(answer.folder, stem).any(is_case)
    }

    /// An input that `counts`, and whose claim is no weaker than `weakest`.
    fn claimant(
        self,
        answer: &Located<'a>,
        weakest: (Claim, bool),
        counts: &dyn Fn(&Located) -> bool,
    ) -> Option<Located<'a>> {
        let as_out = self.as_out(answer);
        let is_strong = |input: &Located<'a>, claim: Claim| {
            let new = if claim == Claim::Pair {
                self.new_answer(input)
            } else {
                self.answer_without_pairs(input)
            };
            let target =
                if new.has_free_extension { as_out.as_ref().unwrap_or(answer) } else { answer };
            let own = Located {
                folder: new.route.end(self.folders, input.folder),
                name: new.route.name.into(),
                kind: None,
            };
            let is_respelled = !self.folders.is_same(&own, target);
            let is_spelling = || {
                self.folders.is_same(&Located { name: target.name.clone(), ..own.clone() }, target)
                    && words::is_spelling(&own.name, &target.name)
            };
            // Only a file that exists is ever used under another spelling.
            let has_claim =
                new.claim == claim && (!is_respelled || answer.kind.is_some() && is_spelling());
            has_claim && (claim, is_respelled) <= weakest
        };
        let usual = USUAL.iter().map(|rule| (Claim::Usual, rule));
        for (claim, rule) in usual.chain(self.pairs.iter().map(|rule| (Claim::Pair, rule))) {
            let is_free = claim == Claim::Usual && rule.has_free_extension();
            let target = as_out.as_ref().filter(|_| is_free).unwrap_or(answer);
            let Some(route) = rule.to_input(self.folders, target) else { continue };
            for input in self.folders.spellings(route.end(self.folders, answer.folder), &route.name)
            {
                let is_input =
                    !input.is_folder() && (claim == Claim::Pair || !names::is_answer(&input.name));
                if is_input && counts(&input) && is_strong(&input, claim) {
                    return Some(input);
                }
            }
        }
        if let Some(as_out) = as_out.as_ref().filter(|_| weakest.0 >= Claim::Stem) {
            let stem = Path::new(&as_out.name).file_stem().unwrap_or_default();
            for input in self.folders.with_stem(answer.folder, stem) {
                let is_other_file = !input.is_folder()
                    && !names::is_answer(&input.name)
                    && input.name != answer.name;
                if is_other_file
                    && counts(&input)
                    && is_strong(&input, Claim::Stem)
                    && may_be_input(&input)
                {
                    return Some(input);
                }
            }
        }
        if weakest.0 < Claim::Words {
            return None;
        }
        let is_input =
            |input: &Located| rules::is_usual_input(self.folders, input) || may_be_input(input);
        self.folders
            .partners(answer, Side::Answer)
            .into_iter()
            .find(|input| counts(input) && is_input(input))
    }

    /// `X.out`, if the answer is that or has an extension that may stand for it.
    fn as_out(self, answer: &Located<'a>) -> Option<Located<'a>> {
        let name = names::without_gz(&answer.name);
        let extension = Path::new(name).extension()?;
        if extension.eq_ignore_ascii_case("out") {
            return Some(answer.clone());
        }
        let stands_for_out = names::is_one_of(extension, &["ans", self.extension.unwrap_or("ans")]);
        stands_for_out
            .then(|| Located { name: names::with_extension(name, "out").into(), ..answer.clone() })
    }

    /// One case under two names, such as `1.in` and `1.in.gz`, has one answer.
    pub fn is_same_input(self, a: &Located, b: &Located) -> bool {
        let text = |file: &Located| {
            let entry = file.entry();
            if entry.is_stream() { None } else { read::read_any(&entry).ok() }
        };
        let may_be_twins = || is_gz(&a.name) || is_gz(&b.name);
        self.folders.is_same(a, b)
            || may_be_twins() && text(a).zip(text(b)).is_some_and(|(a, b)| *a == *b)
    }
}

/// For a file whose name does not say. One that cannot be read gets the benefit of the doubt.
fn may_be_input(file: &Located) -> bool {
    !matches!(read::sniff_file(&file.entry()), Ok(Holds::NoCase))
}

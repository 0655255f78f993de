//! One Markdown file without its comments. Its errors are reported at the line on which they were
//! typed.

use std::ops::Range;
use std::path::Path;

use math_core::MathDisplay;
use pulldown_cmark::Event;

use super::{comments, formula, marks, markup};
use crate::console::report::{CommandError, Kind, Result, Sink, Warning};
use crate::problem::settings::ProblemSettings;
use crate::problem::{first_conflict_marker, place_in};
use crate::solver::escape::escape;

/// A Markdown file as it was typed, and without its comments.
pub struct Draft<'a> {
    path: &'a Path,
    typed: &'a str,
    /// The byte ranges of `typed` that are comments, and the text that is left without them.
    comments: Vec<Range<usize>>,
    pub text: String,
}

impl<'a> Draft<'a> {
    pub fn new(path: &'a Path, typed: &'a str, sink: &dyn Sink) -> Result<Self> {
        let mut draft = Draft { path, typed, comments: Vec::new(), text: String::new() };
        let found = comments::find(typed).map_err(|offset| {
            draft.error(Kind::USAGE, offset, "this comment has no `-->` to end it")
        })?;
        if let Some(offset) = found.first_in_code {
            draft.warn(offset, "this comment is inside code, so contestants will see it", sink);
        }
        let mut done = 0;
        for comment in &found.ranges {
            draft.text += &typed[done..comment.start];
            done = comment.end;
        }
        draft.text += &typed[done..];
        Ok(Draft { comments: found.ranges, ..draft })
    }

    /// Builds an error. `offset` is a position in `text`.
    pub fn error(&self, kind: Kind, mut offset: usize, cause: &str) -> CommandError {
        for comment in &self.comments {
            if comment.start <= offset {
                offset += comment.len();
            }
        }
        CommandError::new(kind, escape(cause)).at(place_in(self.typed, offset)).in_file(self.path)
    }

    fn warn(&self, offset: usize, cause: &str, sink: &dyn Sink) {
        let message = self.error(Kind::STATEMENT, offset, cause).to_string();
        sink.warning(&Warning::new(Kind::STATEMENT, message).with_path(self.path));
    }

    /// Reports the first error of each kind.
    pub fn check(&self, settings: &ProblemSettings, sink: &dyn Sink) -> Result<()> {
        let text = &self.text;
        if let Some((offset, cause)) = marks::first_unknown(text, settings) {
            return Err(self.error(Kind::USAGE, offset, &cause));
        }
        if let Some(offset) = first_conflict_marker(text) {
            let cause = "this is the marker of a merge conflict; resolve the conflict";
            sink.error(&self.error(Kind::STATEMENT, offset, cause));
        }
        let code = markup::ranges_of(text, markup::is_code);
        let mut bad_formula = None;
        let mut image_tag = None;
        let mut bare_asterisks = None;
        for (event, Range { start, end }) in markup::events(text) {
            let display = match event {
                Event::DisplayMath(_) => MathDisplay::Block,
                _ => MathDisplay::Inline,
            };
            match event {
                Event::InlineMath(typed) | Event::DisplayMath(typed) => {
                    formula::check_size(&typed)
                        .map_err(|cause| self.error(Kind::USAGE, start, &cause))?;
                    let cause = formula::math_ml(&typed, display).err();
                    bad_formula = bad_formula.or(Some(start).zip(cause));
                }
                Event::Text(_) if markup::is_within(&code, start) => {}
                Event::Text(_) if text[..start].ends_with('\\') => {}
                Event::Text(_) => {
                    image_tag = image_tag.or(text[start..end].find("<img").map(|at| start + at));
                    let after = text[start..].strip_prefix("**").unwrap_or(" ");
                    if !after.starts_with(char::is_whitespace) {
                        bare_asterisks.get_or_insert(start);
                    }
                }
                _ => {}
            }
        }

        if let Some((offset, cause)) = bad_formula {
            let cause = format!("correct this formula, which cannot be typeset: {cause}");
            sink.error(&self.error(Kind::STATEMENT, offset, cause.trim_end_matches('.')));
        }
        if let Some(offset) = image_tag {
            let cause = "the image of an <img> tag is not packed; write it as ![TEXT](FILE)";
            sink.error(&self.error(Kind::STATEMENT, offset, cause));
        }
        if let Some(offset) = bare_asterisks {
            let cause = "these asterisks will show, and make nothing bold; where punctuation \
                         comes just inside them, put a space just outside";
            self.warn(offset, cause, sink);
        }
        Ok(())
    }
}

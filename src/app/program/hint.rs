//! Simple causes of a failure, which a smaller case would only disguise as a mistake in logic.

use std::io::{Read, Write};

use super::tally::Failure;
use super::verdict::{Judge, Verdict};
use crate::case::Case;
use crate::case::samples::SAMPLES;
use crate::engine::{Engine, solve};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    StdinUnread,
    ExtraOutput,
}

impl Hint {
    pub fn kind(self) -> &'static str {
        match self {
            Hint::StdinUnread => "stdin_unread",
            Hint::ExtraOutput => "extra_output",
        }
    }

    pub fn message(self) -> &'static str {
        match self {
            Hint::StdinUnread => {
                "The program never read its standard input, which is where a judge gives the \
                 case. If it opens a file such as input.txt, remove that line."
            }
            Hint::ExtraOutput => {
                "The right answer is there, among other text. A judge takes the answer alone, \
                 so remove prompts and debugging output, or send them to stderr."
            }
        }
    }
}

pub fn find(judge: &Judge, Failure { outcome, .. }: &Failure) -> Option<Hint> {
    if !outcome.has_read_input && ignores_stdin(judge).unwrap_or(false) {
        return Some(Hint::StdinUnread);
    }
    let is_extra = outcome.verdict == Verdict::WrongAnswer && outcome.has_printed_answer;
    (is_extra && prints_answer_too(judge, SAMPLES[0])?).then_some(Hint::ExtraOutput)
}

/// A program that prints its board prints many numbers, and may hit on an answer by chance.
fn prints_answer_too(judge: &Judge, sample: &str) -> Option<bool> {
    let case: Case = sample.parse().ok()?;
    Some(judge.try_case(&case, solve(&case, Engine::Auto)).ok()?.has_printed_answer)
}

/// The cursor of its input stays put if a program maps it, or opens `/dev/stdin` anew. The first of
/// those would answer two cases differently, and the second would drain a pipe.
fn ignores_stdin(judge: &Judge) -> Option<bool> {
    let output = |sample: &str| Some(judge.try_case(&sample.parse().ok()?, 0).ok()?.stdout);
    let (mut reader, mut writer) = std::io::pipe().ok()?;
    writer.write_all(SAMPLES[0].as_bytes()).ok()?;
    drop(writer);
    let run = judge.program.run(reader.try_clone().ok()?.into(), judge.limits).ok()?;
    let mut left = Vec::new();
    reader.read_to_end(&mut left).ok()?;
    // A program that hangs before it reads is not worth waiting for twice more.
    let has_exited = matches!(run.ending, crate::app::program::runner::Ending::Exited(_));
    Some(
        left.len() == SAMPLES[0].len()
            && (!has_exited || output(SAMPLES[0])? == output(SAMPLES[3])?),
    )
}

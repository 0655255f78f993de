//! Hints about the cause of a failure. A hint states only what is known to be true.

use std::io::{Read, Write};

use super::record::Failure;
use crate::batch::test_set::Test;
use crate::runner::languages::Language;
use crate::runner::process::Ending;
use crate::runner::verdict::{Judge, Outcome, Verdict};
use crate::solver::case::limits::STATEMENT;
use crate::solver::case::samples::SAMPLES;
use crate::solver::case::{Case, Shark};
use crate::solver::engine::reference::Simulation;
use crate::solver::engine::{self, Engine, Tally, solve};
use crate::solver::escape::{counted, excerpt};

/// A case with fewer moves than this is quick in any language.
const FEW_MOVES: u64 = 10_000;
/// Counting this many moves takes about a second.
const MAX_MOVES_COUNTED: u64 = 1_000_000_000;

/// A likely cause of a failure, in words.
#[derive(Clone)]
pub struct Hint {
    pub kind: &'static str,
    pub message: String,
    /// Whether this cause explains the whole failure. A shrunk case would then only make it look
    /// like a mistake in logic.
    pub is_whole_cause: bool,
}

/// Looks for a hint. `language` is `None` for a command.
pub fn find(judge: &Judge, failure: &Failure, language: Option<&Language>) -> Option<Hint> {
    let Failure { test, outcome } = failure;
    let whole = |kind: &'static str, message: &str| {
        Some(Hint { kind, message: message.into(), is_whole_cause: true })
    };
    let max_moves = test.case.sharks().len() as u64 * u64::from(test.case.cols());
    if outcome.verdict == Verdict::TimeLimit
        && test.case.beyond(&judge.case_limits).is_none()
        && max_moves <= MAX_MOVES_COUNTED
    {
        return whole("time_limit", &describe_load(test, language));
    }
    if !outcome.verdict.is_worth_shrinking() {
        return None;
    }
    if !outcome.has_read_input && ignores_stdin(judge).unwrap_or(false) {
        let message = "The program never read its standard input, which is where a judge gives \
                       the case. If it opens a file such as input.txt, remove that line.";
        return whole("stdin_unread", message);
    }
    if outcome.verdict != Verdict::WrongAnswer {
        return None;
    }
    if let Some(name) = outcome.written_file.as_ref().filter(|_| outcome.printed.is_empty()) {
        let name = excerpt(name.as_bytes());
        let message = format!(
            "The program wrote to the file {name}, and printed nothing. A judge reads only its \
             standard output."
        );
        return whole("output_file", &message);
    }
    let advice = "A judge takes the answer alone, so remove prompts and debugging output, or send \
                  them to stderr.";
    if outcome.has_printed_answer && prints_other_answers_too(judge, test).unwrap_or(false) {
        let message = format!("The right answer is there, among other text. {advice}");
        return whole("extra_output", &message);
    }
    let message = format!("The program printed more than one number or word. {advice}");
    let has_more = outcome.stdout.split_whitespace().nth(1).is_some();
    has_more.then_some(Hint { kind: "extra_text", message, is_whole_cause: false })
}

fn try_sample(judge: &Judge, sample: &str) -> Option<Outcome> {
    let case: Case = sample.parse().ok()?;
    judge.try_case(&case, solve(&case, Engine::Auto)).ok()
}

/// Checks that the right answer was not printed by chance, as it may be by a program that prints
/// its whole board. The program is tried on the same case with other sizes, or else on two samples.
fn prints_other_answers_too(judge: &Judge, test: &Test) -> Option<bool> {
    let mut sharks: Vec<Shark> = test.case.sharks().collect();
    sharks.sort_by_key(|shark| shark.size);
    let sizes = judge.case_limits.size;
    let min = (sizes.high + 1).saturating_sub(sharks.len() as u32).min(sizes.low + 122);
    for (shark, size) in sharks.iter_mut().zip(min..) {
        shark.size = size;
    }
    let resized = Case::new(test.case.rows(), test.case.cols(), sharks).ok()?;
    let answer = solve(&resized, Engine::Auto);
    if answer != test.answer && judge.try_case(&resized, answer).ok()?.has_printed_answer {
        return Some(true);
    }
    let first = try_sample(judge, SAMPLES[0])?;
    let second = try_sample(judge, SAMPLES[3])?;
    Some(first.has_printed_answer && second.has_printed_answer)
}

/// Checks whether a program really ignores its input. The input's cursor also stays at the start if
/// a program maps it, or reopens `/dev/stdin`. But the first kind would answer two cases
/// differently, and the second would drain a pipe.
fn ignores_stdin(judge: &Judge) -> Option<bool> {
    let (mut reader, mut writer) = std::io::pipe().ok()?;
    writer.write_all(SAMPLES[0].as_bytes()).ok()?;
    drop(writer);
    let run = judge.program.run(reader.try_clone().ok()?.into(), judge.limits).ok()?;
    let mut left = Vec::new();
    reader.read_to_end(&mut left).ok()?;
    Some(
        matches!(run.ending, Ending::Exited(_))
            && left.len() == SAMPLES[0].len()
            && try_sample(judge, SAMPLES[0])?.stdout == try_sample(judge, SAMPLES[3])?.stdout,
    )
}

/// Describes the work that a case requires, counted for each of the usual ways of solving it.
fn describe_load(test: &Test, language: Option<&Language>) -> String {
    let case = &test.case;
    let (Tally { moves, survivors, .. }, _) = engine::count(case, Engine::Auto, 1, &|_| ());
    let name = test.name();
    let sharks = counted(case.sharks().len(), "shark");
    if moves < FEW_MOVES && moves * u64::from(case.top_speed()) < 100 * FEW_MOVES {
        return format!(
            "{name} is a small case, of {sharks}. The program may never end, wait for more \
             input, or be slow to start."
        );
    }
    let mut text =
        format!("In {name}, {survivors} of {sharks} live to the end, and all make {moves} moves.");
    // Following each shark needs the reference engine, which is quick only on a small board.
    if case.rows().max(case.cols()) <= STATEMENT.cols.high {
        text += &describe_slow_ways(case);
    }
    if language.is_some_and(|language| language.title == "Python") {
        text += " PyPy runs such loops many times faster, and Baekjoon offers it: PYTHON=pypy3.";
    }
    text
}

fn describe_slow_ways(case: &Case) -> String {
    let mut simulation = Simulation::new(case);
    let mut pairs = 0;
    let mut steps = 0;
    let mut shortened_steps = 0;
    for col in 1..=case.cols() {
        simulation.catch(col);
        for (earlier, swimmer) in simulation.swimmers().enumerate() {
            let Shark { speed, direction, .. } = swimmer.shark;
            pairs += earlier as u64;
            steps += u64::from(speed);
            shortened_steps += u64::from(speed % case.board().round_trip(direction));
        }
        simulation.move_all();
    }
    let mut text = String::new();
    if steps > 0 {
        text += &format!(
            " Those are {steps} steps of one cell, or {shortened_steps} without the whole round \
             trips."
        );
    }
    text + &format!(" Comparing every pair in every second takes {pairs} comparisons.")
}

//! The cases that a program is judged on, each with its answer and a name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::answers::Answers;
use super::jobs;
use super::solving::{Solved, Solver};
use super::task::Task;
use super::warnings::InputWarnings;
use crate::console::report::{Result, Silent, Sink, show_path};
use crate::files::Entry;
use crate::solver::case::Case;
use crate::solver::case::limits::Limits;
use crate::solver::case::samples::SAMPLES;
use crate::solver::engine::{Engine, solve};

/// A case with its answer and its origin.
#[derive(Clone)]
pub struct Test {
    /// A file, the name of a suite case, or `stress`.
    pub path: PathBuf,
    /// The case's number in that file, from 1, and whether the file has other cases.
    pub number: usize,
    pub is_one_of_many: bool,
    pub case: Case,
    pub answer: u64,
}

impl Test {
    /// Solves a generated case, and gives it a name.
    pub fn generated(name: String, case: Case) -> Test {
        let answer = solve(&case, Engine::Auto);
        Test { path: name.into(), number: 1, is_one_of_many: false, case, answer }
    }

    pub fn name(&self) -> String {
        let path = show_path(&self.path);
        if self.is_one_of_many { format!("{path} (case {})", self.number) } else { path.into() }
    }
}

/// Takes the cases that a solver was asked to keep.
pub fn take_tests(input: &Entry, solved: &mut Solved) -> Vec<Test> {
    let is_one_of_many = solved.cases.len() > 1;
    let mut tests = Vec::new();
    for (case, answer) in solved.cases.drain(..).zip(solved.answers.iter()) {
        let number = tests.len() + 1;
        tests.push(Test { path: input.path.clone(), number, is_one_of_many, case, answer });
    }
    tests
}

pub fn answers_by_file(tests: &[Test]) -> HashMap<&Path, Answers> {
    let mut answers: HashMap<&Path, Answers> = HashMap::new();
    for test in tests {
        answers.entry(&test.path).or_default().push(test.answer);
    }
    answers
}

pub fn official_samples() -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for (text, number) in SAMPLES.into_iter().zip(1..) {
        let case = crate::validate(text)?;
        tests.push(Test::generated(format!("sample {number}"), case));
    }
    Ok(tests)
}

pub fn read_all(inputs: &[Entry], limits: Limits, sink: &dyn Sink) -> Vec<Test> {
    let mut warnings = InputWarnings::default();
    let tests = read(inputs, limits, &mut warnings, sink);
    warnings.warn_of_limits(sink);
    warnings.warn_of_cuts(sink);
    tests
}

/// Reads and solves the inputs. Every answer is verified, since a wrong one would fail a correct
/// program. A bad file is reported to the sink.
pub fn read(
    inputs: &[Entry],
    limits: Limits,
    warnings: &mut InputWarnings,
    sink: &dyn Sink,
) -> Vec<Test> {
    // Mapping is off, because a truncated mapped file would end fishking at once, with no chance to
    // stop a running program.
    let solver =
        Solver { limits, verify: true, keep_cases: true, may_map: false, ..Solver::default() };
    let mut tests = Vec::new();
    let job = |_, task: Task| Ok(solver.solve(task, &Silent));
    jobs::for_each_file(inputs, &Silent, job, |index, result| match result {
        Err(error) => sink.error(&error),
        Ok(mut solved) => {
            warnings.add(&inputs[index], &solved.issues, sink);
            tests.extend(take_tests(&inputs[index], &mut solved));
        }
    });
    tests
}

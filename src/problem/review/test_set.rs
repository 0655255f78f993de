//! Checks whether a problem's tests fit its settings, and make a solution earn its points.

use crate::batch::test_set::Test;
use crate::console::report::{CommandError, Kind, Result, Sink, listed, shell_word, show_path};
use crate::files::Entry;
use crate::problem::generated::{self, Generated};
use crate::problem::lock_file::{self, LockFile};
use crate::problem::{Group, Problem, limits, test_generation};
use crate::solver::case::Case;
use crate::solver::escape::counted;

/// Reports the inputs that `init` generated for other settings. `current` are the tests that the
/// current settings give. If it is `None`, they are generated here when needed.
pub fn check_is_current(
    problem: &Problem,
    inputs: &[Entry],
    current: Option<&[Generated]>,
    sink: &dyn Sink,
) -> Result<()> {
    let lock = match LockFile::read(&problem.root) {
        Ok(lock) => lock,
        Err(error) => {
            let cause = format!("the tests cannot be checked, since {}", error.cause);
            let path = error.path;
            sink.error(&CommandError { path, ..CommandError::new(Kind::STALE_TESTS, cause) });
            return Ok(());
        }
    };
    let mut from_init = Vec::new();
    for input in inputs.iter().filter(|_| !lock.tests.is_empty()) {
        let hash = lock_file::hash_of(input);
        if lock.has_hash(&hash) {
            from_init.push((input, hash));
        }
    }
    let Some(seed) = problem.settings.seed.or(lock.seed()).filter(|_| !from_init.is_empty()) else {
        return Ok(());
    };
    if lock.generated_for == Some(lock_file::fingerprint(&problem.settings, seed)) {
        return Ok(());
    }
    let fresh = if current.is_none() { generated::all(problem, seed, sink)? } else { Vec::new() };
    from_init.retain(|(_, hash)| lock.is_stale(hash, current.unwrap_or(&fresh)));
    if !from_init.is_empty() {
        let cause = format!(
            "{} came from other settings or another seed ({}); run `fishking init {} --redraw`",
            counted(from_init.len(), "generated test"),
            listed(from_init.iter().map(|(input, _)| show_path(&input.path)), 3),
            shell_word(&problem.root.path)
        );
        sink.error(&CommandError::new(Kind::STALE_TESTS, cause).in_file(&problem.root.path));
    }
    Ok(())
}

/// Reports each subtask whose tests stay far below its limits, or all have one answer.
pub fn check_coverage(problem: &Problem, tests: &[&Test], sink: &dyn Sink) {
    let tests_of = |group: Group| {
        tests.iter().copied().filter(move |test| problem.group_of(&test.path) == Some(group))
    };
    for group in problem.judged_groups() {
        let refuse = |kind: Kind, cause: String| {
            sink.error(&CommandError::new(kind, cause).in_file(&problem.folder_of(group)));
        };
        let limits = problem.limits_in(group);
        let redraw = format!("run `fishking init {} --redraw`", shell_word(&problem.root.path));

        let needed = problem.needs_of(group).iter().map(|&index| Group::Subtask(index));
        let required = needed.chain([group]).flat_map(tests_of);
        let reached: Vec<[u32; 5]> = required.map(|test| greatest_values(&test.case)).collect();
        let mut unreached = Vec::new();
        for (index, span) in limits.spans().into_iter().enumerate() {
            let greatest = reached.iter().map(|values| values[index]).max().unwrap_or(0);
            // Without sharks, there is no speed or size to reach.
            let can_be_reached = index < 2 || limits.sharks.high > 0;
            if can_be_reached && greatest < span.high.div_ceil(2) {
                let key = limits::KEYS[index];
                unreached.push(format!("`{key}` reaches {greatest} of {}", span.high));
            }
        }
        if !unreached.is_empty() {
            let cause = format!(
                "its tests stop short of half of its limits: {}; {redraw}, add a test, or narrow \
                 the limits",
                unreached.join(", ")
            );
            refuse(Kind::UNREACHED_LIMIT, cause);
        }

        let mut answers = tests_of(group).map(|test| test.answer);
        if let Some(first) = answers.next()
            && answers.all(|answer| answer == first)
            && test_generation::allows_other_answer(limits, first)
        {
            let cause = format!(
                "all of its tests have the answer {first}, so printing that would pass; {redraw}, \
                 or add a test"
            );
            refuse(Kind::ONE_ANSWER, cause);
        }
    }
}

/// Returns the greatest value that a case has for each of `limits::KEYS`.
fn greatest_values(case: &Case) -> [u32; 5] {
    let sharks = case.arrays();
    let greatest = |values: &[u32]| values.iter().copied().max().unwrap_or(0);
    [case.rows(), case.cols(), sharks.len() as u32, greatest(sharks.speed), greatest(sharks.size)]
}

use super::*;
use crate::problem::mistakes::MISTAKES;
use crate::problem::mistakes::model::{Flaw, FlawedSolver};
use crate::solver::engine::{Engine, solve};

fn solved() -> Vec<(Case, u64)> {
    let with_answer = |case: Case| {
        let answer = solve(&case, Engine::Serial);
        (case, answer)
    };
    (0..COUNT).map(|index| with_answer(case(index).unwrap())).collect()
}

#[test]
fn the_suite_passes_a_right_solution() {
    for (index, (case, answer)) in solved().iter().enumerate() {
        let right = FlawedSolver { flaw: Flaw::Right, counts_steps: true, is_flawed_at: |_| true };
        assert!(!right.fails(case, *answer) && right.fails(case, answer + 1), "{}", name(index));
    }
}

#[test]
fn the_suite_fails_every_wrong_solution() {
    let suite = tests().unwrap();
    let passes = |mistake: &crate::problem::mistakes::Mistake| !mistake.is_exposed_by_any(&suite);
    let missed: Vec<_> =
        MISTAKES.par_iter().filter(|mistake| passes(mistake)).map(|mistake| mistake.name).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn the_cases_obey_the_statement_differ_and_grow() {
    let suite = solved();
    for (index, (case, _)) in suite.iter().enumerate() {
        assert_eq!(case.beyond(&STATEMENT), None, "{}", name(index));
        assert!(suite[..index].iter().all(|(earlier, _)| earlier != case));
        assert!((case.sharks().len() <= 400) == (index < 25), "{}", name(index));
    }
}

#[test]
fn designed_cases_have_the_answers_that_they_were_built_for() {
    let answer = |wanted: &str| {
        let index = CASES.iter().position(|(name, _)| *name == wanted).unwrap();
        solve(&case(index).unwrap(), Engine::Reference)
    };
    assert_eq!(answer("nothing-caught"), 0);
    assert_eq!(answer("largest-total"), (9901..=10_000).sum::<u64>());
    assert_eq!(answer("every-shark-caught"), (1..=100).map(|col| 101 * col - 100).sum::<u64>());
}

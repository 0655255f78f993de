use super::*;
use crate::problem::mistakes::MISTAKES;
use crate::problem::mistakes::model::{Flaw, FlawedSolver};
use crate::solver::engine::{Engine, solve};

#[test]
fn the_suite_passes_a_right_solution() {
    for Test { path, case, answer, .. } in &tests().unwrap() {
        let right = FlawedSolver { flaw: Flaw::Right, counts_steps: true, is_flawed_at: |_| true };
        assert!(!right.fails(case, *answer) && right.fails(case, answer + 1), "{path:?}");
    }
}

#[test]
fn the_suite_fails_every_wrong_solution() {
    let suite = tests().unwrap();
    let missed = MISTAKES.par_iter().filter(|mistake| !mistake.is_exposed_by_any(&suite));
    let missed: Vec<_> = missed.map(|mistake| mistake.name).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn the_cases_obey_the_statement_differ_and_grow() {
    let suite = tests().unwrap();
    for (index, Test { case, .. }) in suite.iter().enumerate() {
        assert_eq!(case.beyond(&STATEMENT), None, "{}", name(index));
        assert!(suite[..index].iter().all(|earlier| earlier.case != *case));
        assert!((case.sharks().len() <= 400) == (index < 25), "{}", name(index));
    }
}

#[test]
fn designed_cases_have_the_answers_that_they_were_built_for() {
    let answer = |name: &str| solve(&case(index_of(name).unwrap()).unwrap(), Engine::Reference);
    assert_eq!(answer("nothing-caught"), 0);
    assert_eq!(answer("largest-total"), (9901..=10_000).sum::<u64>());
    assert_eq!(answer("every-shark-caught"), (1..=100).map(|col| 101 * col - 100).sum::<u64>());
}

//! A problem's limits: how wide they may be, and what they imply.

use crate::console::report::{Kind, Warning};
use crate::solver::case::limits::{Limits, SOLVER, STATEMENT, Span};

/// The keys of `problem.toml`, in the order of `Limits::spans`.
pub const KEYS: [&str; 5] = ["rows", "cols", "sharks", "speed", "size"];

const SIDE: Span = Span::new(2, 2_000);

pub const WIDEST: Limits = Limits {
    rows: SIDE,
    cols: SIDE,
    sharks: Span::new(0, SIDE.high * SIDE.high),
    speed: SOLVER.speed,
    size: Span::new(1, SOLVER.size.high),
    ..STATEMENT
};

/// The limits for keys that are not given. The number of sharks is then limited only by the cells
/// and the sizes.
pub const USUAL: Limits = Limits { sharks: WIDEST.sharks, ..STATEMENT };

/// Returns the same limits, with no more sharks than there are cells and distinct sizes.
pub fn reachable(limits: Limits) -> Limits {
    let max = limits.sharks.high.min(limits.rows.high * limits.cols.high).min(limits.size.len());
    Limits { sharks: Span::new(limits.sharks.low, max), ..limits }
}

/// Returns the narrowest limits that include both `a` and `b`.
pub fn hull(a: Limits, b: Limits) -> Limits {
    let mut spans = a.spans();
    for (span, other) in spans.iter_mut().zip(b.spans()) {
        *span = Span::new(span.low.min(other.low), span.high.max(other.high));
    }
    a.with_spans(spans)
}

/// Returns a warning if the largest tests would be too large for any judge.
pub fn too_large(limits: &Limits) -> Option<Warning> {
    const MAX_MEGABYTES: u64 = 16;
    let digits = |span: Span| u64::from(span.high.max(1).ilog10()) + 1;
    let numbers = [limits.rows, limits.cols, limits.speed, limits.size];
    let line = numbers.into_iter().map(digits).sum::<u64>() + " 1   \n".len() as u64;
    let megabytes = (line * u64::from(limits.sharks.high)) >> 20;
    let message = format!(
        "a test of {} sharks has up to {megabytes} MB, which many judges refuse and a solution \
         hardly reads in time; lower `sharks` in [limits]",
        limits.sharks.high
    );
    (megabytes > MAX_MEGABYTES).then(|| Warning::new(Kind::JUDGE_LIMIT, message))
}

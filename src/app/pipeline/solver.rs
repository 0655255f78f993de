//! One input to its solved cases: the job that every command runs.

use serde::Serialize;

use super::answers::Answers;
use super::batch::{Allowance, Attempt, Halt};
use crate::app::files::Entry;
use crate::app::files::find::role;
use crate::app::files::read::stream::Expect;
use crate::app::files::read::{self, Bytes};
use crate::app::report::{Fault, Result, Silent, Sink};
use crate::app::system::within_memory;
use crate::case::Case;
use crate::case::limits::{Limits, STATEMENT};
use crate::engine::{self, Engine};
use crate::error::ErrorKind;
use crate::hardware::memory::reserve;
use crate::hardware::stages::Stage;
use crate::parse::{self, Collect, Parsed, Skipped, Visitor, lenient, strict};

/// A file's text, its sharks and an engine's store take about this many times its length.
const MEMORY_PER_BYTE: u64 = 3;
/// From this many sharks, a case's text is worth giving back before its engine takes memory too.
const RELEASE_FROM_SHARKS: usize = 1 << 21;

#[derive(Clone, Copy)]
pub struct Solver {
    pub engine: Engine,
    /// Those of the problem whose cases these are.
    pub limits: Limits,
    /// Refuse whatever `validate` would.
    pub strict: bool,
    /// Read and solve each case again, in other ways.
    pub verify: bool,
    pub may_map: bool,
    /// Without this, a case is dropped as soon as it is solved.
    pub keep_cases: bool,
    pub keep_headers: bool,
}

impl Default for Solver {
    fn default() -> Self {
        Solver {
            engine: Engine::Auto,
            limits: STATEMENT,
            strict: false,
            verify: false,
            may_map: true,
            keep_cases: false,
            keep_headers: false,
        }
    }
}

/// The first line of a case.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct CaseHeader {
    pub rows: u32,
    pub cols: u32,
    pub sharks: usize,
}

#[derive(Default, PartialEq, Eq)]
pub struct Solved {
    /// The one that solved the last case.
    pub engine: Engine,
    pub answers: Answers,
    pub cases: Vec<Case>,
    pub headers: Vec<CaseHeader>,
    pub canonical: bool,
    /// Whether the text ends in a digit, as it would if it had been cut inside its last number.
    pub may_be_cut: bool,
    /// How many of the cases break the statement's limits.
    pub beyond_statement: usize,
    pub skipped: Skipped,
}

impl Solved {
    /// Adds the cases that follow these in one text.
    pub fn append(&mut self, later: Solved) {
        self.answers.append(&later.answers);
        self.engine = later.engine;
        self.beyond_statement += later.beyond_statement;
        reserve(&mut self.headers, later.headers.len());
        self.headers.extend(later.headers);
        Collect::append(&mut self.cases, later.cases);
    }
}

impl Solver {
    pub fn solve(self, input: &Entry, allowance: Allowance, sink: &dyn Sink) -> Attempt<Solved> {
        self.with_text(input, allowance, |bytes, allowance| {
            self.solve_text(bytes, Some(bytes), allowance, sink)
        })
    }

    /// For a piece of a stream.
    pub fn solve_piece(self, text: &[u8]) -> Result<Solved> {
        within_memory(|| self.solve_text(text, None, Allowance::ANY, &Silent)).map_err(|halt| {
            match halt {
                Halt::Failed(fault) => fault,
                Halt::NeedsMemory(_) => Fault::out_of_memory(),
            }
        })
    }

    /// For a case that was made here, and so has no text.
    pub fn solve_case(self, case: &Case, sink: &dyn Sink) -> Result<u64> {
        let answer = run(case, self.engine, sink);
        if self.verify && second_opinion(case, self.engine, sink) != answer {
            return Err(disagreement());
        }
        Ok(answer)
    }

    /// The cases of an input, unsolved.
    pub fn read(self, input: &Entry, allowance: Allowance) -> Attempt<Parsed<Vec<Case>>> {
        self.with_text(input, allowance, |text, _| Ok(self.visit(text, &Collect)?))
    }

    /// Whether an input can be solved, even if not under `strict`.
    pub fn is_good(self, input: &Entry) -> bool {
        !input.is_stream() && Solver { strict: false, ..self }.read(input, Allowance::ANY).is_ok()
    }

    /// Whether an input is a case that has gone bad, and not some other file or a very large case.
    pub fn is_spoilt(self, input: &Entry) -> bool {
        let is_bad = |halt: Halt| match halt {
            Halt::Failed(fault) => fault.blames_data() && !fault.error.is_past_our_limits(),
            Halt::NeedsMemory(_) => false,
        };
        !input.is_stream()
            && role::begins_like_a_case(input)
            && Solver { strict: false, ..self }.read(input, Allowance::ANY).is_err_and(is_bad)
    }

    /// Loads an input for `work`, and names the input in any error.
    fn with_text<T>(
        self,
        input: &Entry,
        allowance: Allowance,
        work: impl FnOnce(&Bytes, Allowance) -> Attempt<T>,
    ) -> Attempt<T> {
        let mut can_be_put_off = false;
        let attempt = Stage::Read.of(|| {
            within_memory(|| {
                let opened = read::open(input)?;
                // A stream cannot be put off and read again.
                can_be_put_off = opened.length().is_some();
                let allowance = if can_be_put_off { allowance } else { Allowance::ANY };
                allowance.ask(MEMORY_PER_BYTE * opened.expected_length())?;
                let is_short = self.strict && self.limits.sharks.high <= STATEMENT.sharks.high;
                let bytes = opened
                    .load(self.may_map, if is_short { Expect::ValidCase } else { Expect::Cases })?;
                // It may have been compressed.
                allowance.ask(MEMORY_PER_BYTE * bytes.len() as u64)?;
                Stage::Parse.of(|| work(&bytes, allowance)).map_err(|halt| match halt {
                    Halt::Failed(error) => Halt::Failed(bytes.explain(error)),
                    heavy => heavy,
                })
            })
        });
        match attempt {
            Err(Halt::Failed(fault)) => {
                // With no other job beside it, the memory may be enough.
                if fault.kind() == ErrorKind::OutOfMemory && can_be_put_off {
                    allowance.ask(u64::MAX)?;
                }
                Err(fault.in_file(&input.path).into())
            }
            other => other,
        }
    }

    fn visit<V: Visitor>(self, text: &[u8], visitor: &V) -> Result<Parsed<V::Output>> {
        if !self.strict {
            return Ok(parse::read(text, visitor)?);
        }
        let mut output = V::Output::default();
        visitor.visit(&mut output, strict::read(text, &self.limits)?);
        Ok(Parsed { output, canonical: true, skipped: Skipped::default() })
    }

    /// `bytes` is the file that holds the text, if one does.
    fn solve_text(
        self,
        text: &[u8],
        bytes: Option<&Bytes>,
        allowance: Allowance,
        sink: &dyn Sink,
    ) -> Attempt<Solved> {
        let first = Solving { solver: self, bytes, is_second_opinion: false, allowance, sink };
        let Parsed { output, canonical, skipped } = self.visit(text, &first)?;
        if let Some(bytes) = output.needs_bytes {
            return Err(Halt::NeedsMemory(bytes));
        }
        if self.verify {
            let second = Solving { is_second_opinion: true, ..first };
            if lenient::read(text, &second).map_err(Fault::from)?.output.solved.answers
                != output.solved.answers
            {
                return Err(disagreement().into());
            }
        }
        // In UTF-16 a zero may follow the digit.
        let may_be_cut = matches!(text, [.., b'0'..=b'9'] | [.., b'0'..=b'9', 0]);
        Ok(Solved { canonical, may_be_cut, skipped, ..output.solved })
    }
}

fn run(case: &Case, engine: Engine, sink: &dyn Sink) -> u64 {
    engine::solve_with_progress(case, engine, &|second| sink.second(second, case.cols()))
}

fn second_opinion(case: &Case, engine: Engine, sink: &dyn Sink) -> u64 {
    engine::second_opinion(case, engine, &|second| sink.second(second, case.cols()))
}

fn disagreement() -> Fault {
    Fault::new(ErrorKind::Disagreement, "a second reader and engine gave another answer")
}

/// Solves each case as it is read.
#[derive(Clone, Copy)]
struct Solving<'a> {
    solver: Solver,
    bytes: Option<&'a Bytes>,
    is_second_opinion: bool,
    allowance: Allowance,
    sink: &'a dyn Sink,
}

#[derive(Default)]
struct Partial {
    solved: Solved,
    /// Set if a case's board needs more memory than is allowed, so that the file must be put off.
    needs_bytes: Option<u64>,
}

impl Visitor for Solving<'_> {
    type Output = Partial;

    fn visit(&self, Partial { solved, needs_bytes }: &mut Partial, case: Case) {
        if let Err(Halt::NeedsMemory(bytes)) = self.allowance.ask(engine::table_bytes(&case)) {
            *needs_bytes = (*needs_bytes).max(Some(bytes));
        }
        if needs_bytes.is_some() {
            return;
        }
        if case.sharks().len() >= RELEASE_FROM_SHARKS {
            self.bytes.inspect(|bytes| bytes.release_pages());
        }
        let engine = self.solver.engine;
        if self.is_second_opinion {
            return solved.answers.push(second_opinion(&case, engine, self.sink));
        }
        solved.answers.push(Stage::Solve.of(|| run(&case, engine, self.sink)));
        solved.engine = engine.for_case(&case);
        solved.beyond_statement += usize::from(case.beyond(&self.solver.limits).is_some());
        if self.solver.keep_headers {
            reserve(&mut solved.headers, 1);
            solved.headers.push(CaseHeader {
                rows: case.rows(),
                cols: case.cols(),
                sharks: case.sharks().len(),
            });
        }
        if self.solver.keep_cases {
            Collect.visit(&mut solved.cases, case);
        }
    }

    fn append(Partial { solved, needs_bytes }: &mut Partial, later: Partial) {
        *needs_bytes = (*needs_bytes).max(later.needs_bytes);
        solved.append(later.solved);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::unix::fs::FileExt;

    use super::*;

    /// Changes the mapped file while its first reading is being solved.
    struct Meddler(std::fs::File, &'static [u8]);

    impl Sink for Meddler {
        fn second(&self, _: u32, _: u32) {
            self.0.write_all_at(self.1, "400 400 160000\n1 1 0 1 ".len() as u64).unwrap();
        }
    }

    #[test]
    fn verifying_refuses_an_answer_that_a_second_reading_does_not_give() {
        let sharks =
            (0..160_000).map(|cell| format!("{} {} 0 1 1\n", cell / 400 + 1, cell % 400 + 1));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("400 400 160000\n{}", sharks.collect::<String>())).unwrap();
        let solver = Solver { verify: true, engine: Engine::Serial, ..Solver::default() };
        let solve = |first_size: &'static [u8]| {
            let meddler = Meddler(file.reopen().unwrap(), first_size);
            solver.solve(&Entry::named(file.path().into()), Allowance::ANY, &meddler)
        };
        assert!(solve(b"1").is_ok());
        let Err(Halt::Failed(fault)) = solve(b"2") else { panic!("it was not refused") };
        assert_eq!(fault.kind(), ErrorKind::Disagreement);
    }
}

//! One input file to its answers: the job that every batch command runs.

use crate::batch::{Allowance, Attempt};
use crate::case::Case;
use crate::engine::{self, Engine};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{Entry, load};
use crate::parse::{self, Collect, Visitor, lenient, strict};

/// A file's text, its sharks and an engine's store take about this many times its length.
const MEMORY_PER_BYTE: u64 = 3;

/// Told the seconds simulated so far, and how many the case has.
pub type Watcher<'a> = &'a (dyn Fn(u32, u32) + Sync);

#[derive(Clone, Copy)]
pub struct Solver {
    pub engine: Engine,
    /// Refuse whatever `validate` would.
    pub strict: bool,
    /// Read and solve each case again, in other ways.
    pub verify: bool,
    pub may_map: bool,
}

impl Default for Solver {
    fn default() -> Self {
        Solver { engine: Engine::Auto, strict: false, verify: false, may_map: true }
    }
}

#[derive(Default, PartialEq, Eq)]
pub struct Solved {
    /// The one that solved the last case.
    pub engine: Engine,
    pub answers: Vec<u64>,
    pub canonical: bool,
    /// How many of the cases break the statement's limits.
    pub beyond_statement: usize,
}

impl Solver {
    pub fn solve_file(
        self,
        input: &Entry,
        allowance: Allowance,
        watcher: Watcher,
    ) -> Attempt<Solved> {
        if !self.strict && !self.verify {
            let opened = load::open(input)?;
            let allowance = if opened.length().is_some() { allowance } else { Allowance::ANY };
            allowance.ask(MEMORY_PER_BYTE * opened.length().unwrap_or(0))?;
            let bytes = opened.bytes(self.may_map)?;
            let parsed = parse::read(&bytes, &Solving(self, watcher))
                .map_err(|error| bytes.blame(error, &input.path))?;
            return Ok(Solved { canonical: parsed.canonical, ..parsed.output });
        }
        let Parsed { cases, canonical } = self.read(input, allowance)?;
        let answers = cases.iter().map(|case| self.solve(case, watcher)).collect::<Result<_>>();
        Ok(Solved {
            engine: cases.last().map_or(self.engine, |case| self.engine.for_case(case)),
            answers: answers.map_err(|error| error.in_file(&input.path))?,
            canonical,
            beyond_statement: cases.iter().filter(|case| case.beyond_statement().is_some()).count(),
        })
    }

    pub fn read(self, input: &Entry, allowance: Allowance) -> Attempt<Parsed> {
        let opened = load::open(input)?;
        // A stream cannot be put off and read again.
        let allowance = if opened.length().is_some() { allowance } else { Allowance::ANY };
        let memory = MEMORY_PER_BYTE * opened.length().unwrap_or(0);
        allowance.ask(memory)?;
        let bytes = opened.bytes(self.may_map)?;
        let parsed = self.parse(&bytes).map_err(|error| bytes.blame(error, &input.path))?;
        allowance.ask(memory + parsed.cases.iter().map(engine::table_bytes).max().unwrap_or(0))?;
        Ok(parsed)
    }

    fn parse(self, text: &[u8]) -> Result<Parsed> {
        let parsed = if self.strict {
            Parsed { cases: vec![strict::read(text)?], canonical: true }
        } else {
            {
                let parsed = parse::read(text, &Collect)?;
                Parsed { cases: parsed.output, canonical: parsed.canonical }
            }
        };
        if self.verify && lenient::read(text, &Collect)?.output != parsed.cases {
            return Err(Error::new(
                ErrorKind::Disagreement,
                "the fast and the lenient reader disagree",
            ));
        }
        Ok(parsed)
    }

    pub fn solve(self, case: &Case, watcher: Watcher) -> Result<u64> {
        let run = |engine: Engine| {
            engine::solve_with_progress(case, engine, &|second| watcher(second, case.cols()))
        };
        let answer = run(self.engine);
        if self.verify {
            let (first, second) = (self.engine.for_case(case), self.engine.second_opinion(case));
            let other = run(second);
            if other != answer {
                let (first, second) = (first.name(), second.name());
                let cause = format!(
                    "the engines disagree: {first} gives {answer}, and {second} gives {other}"
                );
                return Err(Error::new(ErrorKind::Disagreement, cause));
            }
        }
        Ok(answer)
    }
}

pub struct Parsed {
    pub cases: Vec<Case>,
    pub canonical: bool,
}

struct Solving<'a>(Solver, Watcher<'a>);

impl Visitor for Solving<'_> {
    type Output = Solved;

    fn visit(&self, solved: &mut Solved, case: Case) {
        solved.answers.extend(self.0.solve(&case, self.1));
        solved.engine = self.0.engine.for_case(&case);
        solved.beyond_statement += usize::from(case.beyond_statement().is_some());
    }

    fn append(solved: &mut Solved, later: Solved) {
        solved.answers.extend(later.answers);
        solved.beyond_statement += later.beyond_statement;
    }
}

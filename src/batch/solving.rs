//! Solves the cases of one input. This is the job that every command runs.

use serde::Serialize;

use super::answers::Answers;
use super::fingerprint::Fingerprint;
use super::task::Task;
use crate::console::report::{CommandError, Kind, Result, Silent, Sink, show_path};
use crate::console::system::within_memory;
use crate::files::Entry;
use crate::files::find::role;
use crate::files::read::Bytes;
use crate::files::read::stream::Expect;
use crate::solver::case::Case;
use crate::solver::case::limits::{Limits, STATEMENT};
use crate::solver::engine::{self, Engine, EngineAnswer, Tally};
use crate::solver::hardware::memory::reserve;
use crate::solver::hardware::stages::Stage;
use crate::solver::parse::{self, Collect, Parsed, Skipped, Visitor, lenient, plain, strict};

/// From this many sharks, it pays to release a case's text before the engine allocates its memory.
const RELEASE_FROM_SHARKS: usize = 1 << 21;

/// The options for reading and solving an input.
#[derive(Clone, Copy)]
pub struct Solver {
    pub engine: Engine,
    /// The limits of the problem that the cases belong to.
    pub limits: Limits,
    /// Whether to refuse anything that `validate` would refuse.
    pub strict: bool,
    /// Whether to read and solve each case again, with a different reader and engine.
    pub verify: bool,
    pub may_map: bool,
    /// Whether to keep the cases. Otherwise each is dropped as soon as it is solved.
    pub keep_cases: bool,
    pub keep_headers: bool,
    /// Whether to simulate every second, and keep each case's `CaseStats`.
    pub keep_stats: bool,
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
            keep_stats: false,
        }
    }
}

/// The first line of a case.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct CaseHeader {
    pub rows: u32,
    pub cols: u32,
    pub sharks: u32,
    #[serde(skip)]
    pub is_beyond_limits: bool,
}

/// What happened to a case's sharks, and the case's fingerprint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CaseStats {
    pub moves: u64,
    pub caught: u32,
    pub eaten: u32,
    pub survivors: u32,
    pub fingerprint: Fingerprint,
}

impl CaseStats {
    fn new(case: &Case, Tally { moves, caught, survivors, .. }: Tally) -> Self {
        let eaten = case.sharks().len() as u32 - caught - survivors;
        CaseStats { moves, caught, eaten, survivors, fingerprint: Fingerprint::of(case) }
    }

    pub fn sharks(&self) -> u32 {
        self.caught + self.eaten + self.survivors
    }
}

/// The answers of one input, and whatever else the `Solver` was asked to keep.
#[derive(Default, PartialEq, Eq)]
pub struct Solved {
    /// The engine that solved the last case.
    pub engine: Engine,
    /// With `verify`, the engine that solved each case.
    pub engines: Vec<Engine>,
    pub answers: Answers,
    pub cases: Vec<Case>,
    pub headers: Vec<CaseHeader>,
    pub stats: Vec<CaseStats>,
    pub issues: InputIssues,
}

/// What the warnings need to know about an input. It is small, because thousands may be waiting for
/// delivery.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct InputIssues {
    pub canonical: bool,
    /// Whether the text ends in a digit, as it would if it had been truncated inside its last
    /// number.
    pub may_be_cut: bool,
    /// The number of cases that break the statement's limits.
    pub beyond_statement: usize,
    pub skipped: Skipped,
}

impl Solved {
    /// Roughly how much heap memory this takes.
    pub fn heap_bytes(&self) -> usize {
        self.answers.text().len()
            + self.headers.capacity() * size_of::<CaseHeader>()
            + self.stats.capacity() * size_of::<CaseStats>()
            + self.engines.capacity()
            + self.cases.iter().map(Case::heap_bytes).sum::<usize>()
    }

    /// Appends the cases that follow these in the same text.
    pub fn append(&mut self, later: Solved) {
        self.answers.append(&later.answers);
        self.engine = later.engine;
        self.engines.extend(later.engines);
        self.issues.beyond_statement += later.issues.beyond_statement;
        reserve(&mut self.headers, later.headers.len());
        self.headers.extend(later.headers);
        reserve(&mut self.stats, later.stats.len());
        self.stats.extend(later.stats);
        Collect::append(&mut self.cases, later.cases);
    }
}

impl Solver {
    pub fn solve(self, task: Task, sink: &dyn Sink) -> Result<Solved> {
        let Task { input, threads, .. } = task;
        self.with_text(task, |bytes| {
            let solved =
                Solving { solver: self, bytes: Some(bytes), threads, sink }.solve(bytes)?;
            log::debug!(
                "{}: {} bytes {}, engine {}, threads {threads}",
                show_path(&input.path),
                bytes.len(),
                if bytes.is_mapped() { "mapped" } else { "read" },
                solved.engine.name(),
            );
            Ok(solved)
        })
    }

    /// Solves one piece of a stream.
    pub fn solve_piece(self, text: &[u8], threads: usize) -> Result<Solved> {
        within_memory(|| Solving { solver: self, bytes: None, threads, sink: &Silent }.solve(text))
    }

    /// Solves a generated case, which has no text.
    pub fn solve_case(self, case: &Case, threads: usize, sink: &dyn Sink) -> Result<u64> {
        let solving = Solving { solver: self, bytes: None, threads, sink };
        let EngineAnswer { total, engine } = solving.first_opinion(case, threads);
        if self.verify && solving.second_opinion(case, engine) != total {
            return Err(disagreement());
        }
        Ok(total)
    }

    /// Reads the cases of an input without solving them.
    pub fn read(self, task: Task) -> Result<Parsed<Vec<Case>>> {
        let threads = task.threads;
        self.with_text(task, |text| self.visit(text, &Collect { threads }))
    }

    /// Whether an input can be solved when `strict` is off.
    pub fn is_good(self, input: &Entry) -> bool {
        !input.is_stream() && self.read_leniently(input).is_ok()
    }

    /// Whether an input is a damaged case, as opposed to some other kind of file or a very large
    /// case.
    pub fn is_invalid(self, input: &Entry) -> bool {
        let is_bad = |error: CommandError| error.blames_data() && !error.is_past_our_limits();
        role::begins_like_a_case(input) && self.read_leniently(input).is_err_and(is_bad)
    }

    fn read_leniently(self, input: &Entry) -> Result<Parsed<()>> {
        let lenient = Solver { strict: false, ..self };
        lenient.with_text(Task::open(input), |text| lenient.visit(text, &parse::Ignore))
    }

    /// Loads an input for `work`, and names the input in any error.
    fn with_text<T>(self, task: Task, work: impl FnOnce(&Bytes) -> Result<T>) -> Result<T> {
        let input = task.input;
        let is_short = self.strict && self.limits.sharks.high <= STATEMENT.sharks.high;
        let expect = if is_short { Expect::ValidCase } else { Expect::Cases };
        let load_and_work = || {
            let bytes = task.opened()?.load(self.may_map, expect)?;
            Stage::Parse.of(|| work(&bytes)).map_err(|error| bytes.explain(error))
        };
        Stage::Read.of(|| within_memory(load_and_work)).map_err(|error| error.in_file(&input.path))
    }

    fn visit<V: Visitor>(self, text: &[u8], visitor: &V) -> Result<Parsed<V::Output>> {
        if !self.strict {
            return Ok(parse::read(text, visitor)?);
        }
        let mut output = V::Output::default();
        let threads = visitor.threads();
        visitor.visit(&mut output, strict::read(text, &self.limits, threads)?, threads);
        Ok(Parsed { output, is_plain: true, canonical: true, skipped: Skipped::default() })
    }
}

fn disagreement() -> CommandError {
    CommandError::new(Kind::DISAGREEMENT, "a second reader and engine gave another answer")
}

/// The visitor that solves each case as it is read.
#[derive(Clone, Copy)]
struct Solving<'a> {
    solver: Solver,
    /// The file that the text came from, if there is one.
    bytes: Option<&'a Bytes>,
    threads: usize,
    sink: &'a dyn Sink,
}

impl Solving<'_> {
    fn solve(self, text: &[u8]) -> Result<Solved> {
        let Parsed { output, is_plain, canonical, skipped } = self.solver.visit(text, &self)?;
        if self.solver.verify && !self.is_confirmed(text, is_plain, &output)? {
            return Err(disagreement());
        }
        // In UTF-16, a zero byte may follow the digit.
        let may_be_cut = matches!(text, [.., b'0'..=b'9'] | [.., b'0'..=b'9', 0]);
        let issues = InputIssues { canonical, may_be_cut, skipped, ..output.issues };
        Ok(Solved { issues, ..output })
    }

    /// Reads the text again, and checks each answer with an engine other than the one that solved
    /// it.
    fn is_confirmed(self, text: &[u8], is_plain: bool, first: &Solved) -> Result<bool> {
        let mut expected = first.engines.iter().zip(first.answers.iter());
        let mut agrees = true;
        let mut confirm = |case: Case| {
            let first = expected.next();
            agrees &= first.is_some_and(|(&ran, answer)| self.second_opinion(&case, ran) == answer);
        };
        let mut is_whole = true;
        if is_plain {
            is_whole = plain::read(text, confirm).is_some();
        } else {
            // No other reader accepts these forms, so this shows only that the file has not
            // changed.
            lenient::read(text, &Collect { threads: 1 })?.output.into_iter().for_each(&mut confirm);
        }
        Ok(is_whole && agrees && expected.next().is_none())
    }

    fn on_second(self, case: &Case) -> impl Fn(u32) + Sync {
        let progress = self.sink.progress();
        move |second: u32| progress.second(second, case.cols())
    }

    fn first_opinion(self, case: &Case, threads: usize) -> EngineAnswer {
        engine::solve_on(case, self.solver.engine, threads, &self.on_second(case))
    }

    fn count(self, case: &Case, threads: usize, stats: &mut Vec<CaseStats>) -> EngineAnswer {
        let (tally, engine) =
            engine::count(case, self.solver.engine, threads, &self.on_second(case));
        reserve(stats, 1);
        stats.push(CaseStats::new(case, tally));
        EngineAnswer { total: tally.total, engine }
    }

    fn second_opinion(self, case: &Case, ran: Engine) -> u64 {
        let (total, other) = engine::second_opinion(case, ran, self.threads, &self.on_second(case));
        log::debug!("engine {} is checked by {other}", ran.name());
        total
    }
}

impl Visitor for Solving<'_> {
    type Output = Solved;

    fn threads(&self) -> usize {
        self.threads
    }

    fn visit(&self, solved: &mut Solved, case: Case, threads: usize) {
        if case.sharks().len() >= RELEASE_FROM_SHARKS {
            self.bytes.inspect(|bytes| bytes.release_pages(threads));
        }
        let EngineAnswer { total, engine } = Stage::Solve.of(|| match self.solver.keep_stats {
            true => self.count(&case, threads, &mut solved.stats),
            false => self.first_opinion(&case, threads),
        });
        solved.answers.push(total);
        solved.engine = engine;
        solved.engines.extend(self.solver.verify.then_some(engine));
        let is_beyond_limits = case.beyond(&self.solver.limits).is_some();
        solved.issues.beyond_statement += usize::from(is_beyond_limits);
        if self.solver.keep_headers {
            reserve(&mut solved.headers, 1);
            solved.headers.push(CaseHeader {
                rows: case.rows(),
                cols: case.cols(),
                sharks: case.sharks().len() as u32,
                is_beyond_limits,
            });
        }
        if self.solver.keep_cases {
            reserve(&mut solved.cases, 1);
            solved.cases.push(case);
        }
    }

    fn append(solved: &mut Solved, later: Solved) {
        solved.append(later);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::unix::fs::FileExt;

    use super::*;
    use crate::console::report::ProgressSink;

    /// Changes the mapped file while its first reading is being solved.
    struct Meddler(std::fs::File, &'static [u8]);

    impl Sink for Meddler {
        fn progress(&self) -> &dyn ProgressSink {
            self
        }
    }

    impl ProgressSink for Meddler {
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
            solver.solve(Task::open(&Entry::named(file.path().into())), &meddler)
        };
        assert!(solve(b"1").is_ok());
        let Err(error) = solve(b"2") else { panic!("it was not refused") };
        assert_eq!(error.kind, Kind::DISAGREEMENT);
    }
}

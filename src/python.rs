//! The Python module `fishking._native`. `python/fishking` has its types and its documentation.
//!
//! Threads do not survive a fork, and rayon's global pool cannot be started again. So that pool is
//! never used: quick work runs on the calling thread, and the rest on a pool of this process's own.

use std::ffi::OsString;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;
use pyo3::exceptions::{PyOverflowError, PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyByteArray, PyBytes, PyString};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::console::report::{CommandError, Result};
use crate::console::system::within_memory;
use crate::solver::case::limits::{Field, SOLVER, STATEMENT};
use crate::solver::case::{Board, Case, Direction, Shark};
use crate::solver::engine::{self, Engine};
use crate::solver::error::ErrorKind;
use crate::solver::parse;

/// Python's signals are checked this often, so an interrupt is noticed within this time.
const SIGNAL_CHECKS: Duration = Duration::from_millis(20);

/// The pool, and the id of the process that started it. The mutex is locked only under the GIL, so
/// it is never locked during a fork.
static POOL: Mutex<Option<(u32, ThreadPool)>> = Mutex::new(None);

/// A case as Python gave it, in a form that needs no GIL.
enum Input {
    Text(PyBackedStr),
    Bytes(PyBackedBytes),
    Built(Result<Case>),
}

impl Input {
    fn new(object: &Bound<PyAny>) -> PyResult<Input> {
        if object.is_instance_of::<PyString>() {
            let refusal =
                |_| CommandError::new(ErrorKind::Encoding, "the text contains a lone surrogate");
            let text = object.extract().map_err(refusal);
            return Ok(text.map_or_else(|error| Input::Built(Err(error)), Input::Text));
        }
        if is_text(object) {
            return Ok(Input::Bytes(object.extract()?));
        }
        let expected =
            |_| PyTypeError::new_err("a case is str, bytes, a path or (rows, cols, sharks)");
        let [rows, cols, sharks] = items(object)
            .map_err(expected)?
            .ok_or_else(|| PyTypeError::new_err("a case has three parts: (rows, cols, sharks)"))?;
        Ok(Input::Built(build(&rows, &cols, &sharks)?))
    }

    fn text(&self) -> &[u8] {
        match self {
            Input::Text(text) => text.as_bytes(),
            Input::Bytes(bytes) => bytes,
            Input::Built(_) => &[],
        }
    }

    fn case(&self) -> Result<Case> {
        match self {
            Input::Built(case) => case.clone(),
            _ => Ok(parse::only_case(self.text())?),
        }
    }

    fn answer(&self) -> Result<u64> {
        within_memory(|| Ok(engine::solve(&self.case()?, Engine::Auto)))
    }
}

fn is_text(object: &Bound<PyAny>) -> bool {
    object.is_instance_of::<PyString>()
        || object.is_instance_of::<PyBytes>()
        || object.is_instance_of::<PyByteArray>()
}

/// Returns an iterable's items, or `None` unless there are exactly `N`.
fn items<'py, const N: usize>(
    object: &Bound<'py, PyAny>,
) -> PyResult<Option<[Bound<'py, PyAny>; N]>> {
    let items: Vec<_> = object.try_iter()?.take(N + 1).collect::<PyResult<_>>()?;
    Ok(items.try_into().ok())
}

/// Extracts a field. The outer error is Python's, for a wrong type. The inner one is ours, for a
/// wrong value.
fn number(object: &Bound<PyAny>, field: Field, board: Board) -> PyResult<Result<u32>> {
    match object.extract::<i64>() {
        Ok(value) if value < 0 => Ok(Err(SOLVER.refusal(field, value, board).into())),
        Ok(value) => Ok(SOLVER.check(field, value as u64, board).map_err(CommandError::from)),
        Err(cause) if cause.is_instance_of::<PyOverflowError>(object.py()) => {
            Ok(Err(SOLVER.refusal(field, "a huge number", board).into()))
        }
        Err(cause) => Err(cause),
    }
}

fn shark(object: &Bound<PyAny>, board: Board) -> PyResult<Result<Shark>> {
    let Some(items) = items::<5>(object)? else {
        return Ok(Err(CommandError::new(
            ErrorKind::FieldCount,
            "expected five integers: r c s d z",
        )));
    };
    let mut numbers = [0; 5];
    for ((slot, item), field) in numbers.iter_mut().zip(&items).zip(Field::SHARK) {
        match number(item, field, board)? {
            Ok(value) => *slot = value,
            Err(error) => return Ok(Err(error)),
        }
    }
    let [row, col, speed, direction, size] = numbers;
    let direction = Direction::try_from(direction as u8).map_err(CommandError::from);
    Ok(direction.map(|direction| Shark { row, col, speed, direction, size }))
}

fn build(
    rows: &Bound<PyAny>,
    cols: &Bound<PyAny>,
    sharks: &Bound<PyAny>,
) -> PyResult<Result<Case>> {
    let rows = number(rows, Field::Rows, Board::default())?;
    let cols = number(cols, Field::Cols, Board::default())?;
    let board = match rows.and_then(|rows| Ok(Board { rows, cols: cols? })) {
        Ok(board) => board,
        Err(error) => return Ok(Err(error)),
    };
    let mut all = Vec::new();
    // One shark too many is enough to refuse an endless iterator.
    for object in sharks.try_iter()?.take(board.cells() as usize + 1) {
        sharks.py().check_signals()?;
        match shark(&object?, board)? {
            Ok(shark) => all.push(shark),
            Err(error) => {
                let cause = format!("shark {}: {error}", all.len() + 1);
                return Ok(Err(CommandError::new(error.kind, cause)));
            }
        }
    }
    Ok(within_memory(|| Ok(Case::new(board.rows, board.cols, all)?)))
}

/// Solves on every core, while Python continues to run its other threads and its signal handlers.
fn on_the_pool(py: Python, inputs: Vec<Input>) -> PyResult<Vec<Result<u64>>> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    let is_unwanted = Arc::clone(&is_interrupted);
    let (sender, receiver) = mpsc::channel();
    spawn(move || {
        let answer = |input: &Input| (!is_unwanted.load(Relaxed)).then(|| input.answer());
        let answers: Option<Vec<_>> = inputs.par_iter().with_max_len(32).map(answer).collect();
        let _ = sender.send((answers, inputs));
    })?;
    let receiver = Mutex::new(receiver);
    loop {
        match py.detach(|| receiver.lock().recv_timeout(SIGNAL_CHECKS)) {
            Ok((Some(answers), _inputs)) => return Ok(answers),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            _ => return Err(PyRuntimeError::new_err("fishking's threads failed")),
        }
        if let Err(interrupt) = py.check_signals() {
            is_interrupted.store(true, Relaxed);
            // Cases that have started still run to their end. A new pool keeps them from delaying
            // the next call.
            POOL.lock().take();
            return Err(interrupt);
        }
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> PyResult<()> {
    let mut slot = POOL.lock();
    // A pool that was inherited through a fork cannot be dropped, because that would wake threads
    // that no longer exist.
    std::mem::forget(slot.take_if(|(owner, _)| *owner != std::process::id()));
    let (owner, pool) = match slot.take() {
        Some(started) => started,
        None => {
            // Without a handler, a panic would abort the interpreter.
            let pool = ThreadPoolBuilder::new().panic_handler(drop).build();
            (std::process::id(), pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?)
        }
    };
    pool.spawn(work);
    *slot = Some((owner, pool));
    Ok(())
}

fn raise(py: Python, error: CommandError, index: Option<usize>) -> PyErr {
    let prefix = index.map_or(String::new(), |index| format!("cases[{index}]: "));
    let line = error.cause.place.map(|place| place.line);
    let column = error.cause.place.map(|place| place.column);
    let details = (format!("{prefix}{error}"), error.kind.name, line, column, index);
    let exception = py.import("fishking").and_then(|module| module.call_method1("Error", details));
    exception.map_or_else(|failure| failure, PyErr::from_value)
}

#[pyfunction]
fn solve(py: Python, case: &Bound<PyAny>) -> PyResult<u64> {
    let mut input = Input::new(case)?;
    // For a short text and a quick case, the library uses only the calling thread.
    if input.text().len() <= parse::fast::PIECE_BYTES {
        let case = py.detach(|| within_memory(|| input.case()));
        let case = case.map_err(|error| raise(py, error, None))?;
        if engine::is_quick(&case) {
            let answer = py.detach(|| within_memory(|| Ok(engine::solve(&case, Engine::Auto))));
            return answer.map_err(|error| raise(py, error, None));
        }
        input = Input::Built(Ok(case));
    }
    on_the_pool(py, vec![input])?.remove(0).map_err(|error| raise(py, error, None))
}

#[pyfunction]
fn solve_many(py: Python, cases: &Bound<PyAny>) -> PyResult<Vec<u64>> {
    let mut inputs = Vec::new();
    for case in cases.try_iter()? {
        py.check_signals()?;
        inputs.push(Input::new(&case?)?);
    }
    let answers = on_the_pool(py, inputs)?.into_iter().enumerate();
    answers.map(|(index, answer)| answer.map_err(|error| raise(py, error, Some(index)))).collect()
}

#[pyfunction]
fn validate(py: Python, case: &Bound<PyAny>) -> PyResult<()> {
    let input = Input::new(case)?;
    let check = || match &input {
        Input::Built(_) => {
            input.case()?.beyond(&STATEMENT).map_or(Ok(()), |error| Err(error.into()))
        }
        _ => parse::validate(input.text()).map(drop).map_err(CommandError::from),
    };
    py.detach(|| within_memory(check)).map_err(|error| raise(py, error, None))
}

#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run_arguments(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(solve_many, module)?)?;
    module.add_function(wrap_pyfunction!(validate, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}

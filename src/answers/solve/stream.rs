//! Solves standard input as a stream, and reports each answer as soon as its case has arrived.
//!
//! One thread reads the input and splits it into cases. The calling thread offers each block of
//! cases to a batch. Reading pauses while too much text is unanswered, which limits the memory.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};

use parking_lot::Mutex;

use super::splitter::{Block, Splitter};
use crate::batch::executor::{Batch, LIGHT_BYTES, Resources};
use crate::batch::schedule::Weight;
use crate::batch::solving::{Solved, Solver};
use crate::batch::warnings::InputWarnings;
use crate::console::report::{CommandError, Result, Sink};
use crate::console::system::{self, within_memory};
use crate::files::{Entry, disk};

const READ_BYTES: usize = 256 << 10;

/// Runs the stream. `on_solved` is given the number of a case, and the answers from that case on.
pub fn stream(
    solver: Solver,
    threads: usize,
    sink: &dyn Sink,
    mut on_solved: impl FnMut(usize, &Solved) -> ControlFlow<()> + Send,
) -> Result<()> {
    let stdin = Entry::named("-".into());
    let pool = system::new_pool(threads)?;
    let resources = Resources { max_chunk: 1, ..pool.install(|| Resources::available(true)) };
    sink.reading_stdin("a case");
    // Sending `None` ends the stream. The second channel tells the reader how many bytes have been
    // answered.
    let (arrival, arrivals) = mpsc::channel();
    let (answer, answered) = mpsc::channel();
    let stop = arrival.clone();
    // This thread is never joined, because after an error it may still be waiting for input.
    let reader = std::thread::Builder::new().spawn(move || {
        read(Splitter::new(solver), (2 * threads + 2).min(48) * READ_BYTES, &arrival, &answered);
        let _ = arrival.send(None);
    });
    reader.map_err(|cause| CommandError::reading(&stdin.path, &cause))?;

    let blocks: Mutex<HashMap<usize, Block>> = Mutex::default();
    let open = |index: usize| {
        let block = blocks.lock().remove(&index).unwrap_or_default();
        let bytes = block.memory();
        let weigh = || Weight { bytes, work: block.work(), work_after: 0 };
        let weight = (bytes > LIGHT_BYTES).then(weigh);
        (block, weight)
    };
    // The reader limits the unanswered text, which also limits the results that can be waiting.
    let run =
        |_, block: Block, threads: usize| ((block.text.len(), block.solve(solver, threads)), 0);
    let mut warnings = InputWarnings::default();
    let mut next_case = 1;
    let mut first_error = None;
    let mut deliver = |_, (length, (solved, error)): (usize, (Solved, Option<CommandError>))| {
        warnings.add(&stdin, &solved.issues, sink);
        first_error = error;
        if on_solved(next_case, &solved).is_break() || first_error.is_some() {
            let _ = stop.send(None);
            return ControlFlow::Break(());
        }
        next_case += solved.answers.count();
        let _ = answer.send(length);
        ControlFlow::Continue(())
    };
    let batch = Batch::new(resources, &open, &run, &mut deliver);
    pool.in_place_scope(|scope| {
        for (index, block) in arrivals.iter().map_while(|block| block).enumerate() {
            blocks.lock().insert(index, block);
            batch.offer(scope);
        }
    });
    drop(batch);
    warnings.warn_of_limits(sink);
    first_error.map_or(Ok(()), |error| Err(error.in_file(&stdin.path)))
}

/// Reads until the input ends, an error occurs, or the receiver has gone.
fn read(
    mut splitter: Splitter,
    max_unanswered: usize,
    arrival: &Sender<Option<Block>>,
    answered: &Receiver<usize>,
) -> Option<()> {
    disk::widen_stdin();
    let mut stdin = BufReader::with_capacity(READ_BYTES, io::stdin().lock());
    let mut unanswered = 0;
    let error = loop {
        let bytes = match stdin.fill_buf() {
            Ok([]) => break splitter.error_at_end()?,
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            Err(cause) => break CommandError::reading("-".as_ref(), &cause),
        };
        let length = bytes.len();
        let block = match within_memory(|| Ok(splitter.feed(bytes))) {
            Ok(block) => block,
            Err(error) => break error,
        };
        stdin.consume(length);
        if !block.spans.is_empty() {
            // The case that has just been read waits here while earlier cases are solved.
            unanswered -= answered.try_iter().sum::<usize>();
            while unanswered > max_unanswered {
                unanswered -= answered.recv().ok()?;
            }
            unanswered += block.text.len();
            arrival.send(Some(block)).ok()?;
        }
        if let Some(error) = splitter.error_so_far() {
            break error;
        }
    };
    arrival.send(Some(Block { error: Some(error), ..Block::default() })).ok()
}

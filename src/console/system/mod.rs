//! The resources that this process may use: cores, threads, memory and open files.

pub mod limits;

use std::io;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::report::{Advice, CommandError, Kind, Result, Sink};
pub use crate::solver::hardware::crew::cores;
use crate::solver::hardware::memory::{catch_exhaustion, limit_heaps};

/// Starts a pool of this size that includes the calling thread. All its parallel work then uses
/// that pool.
pub fn join_pool(threads: usize) -> Result<()> {
    // Unlike with rayon's global pool, the caller does not wait for the threads to start, so the
    // listing can begin at once.
    let pool = pool_of(threads).use_current_thread().build();
    pool.map(leak_until_exit).map_err(|cause| cannot_start(threads, &cause))
}

pub fn new_pool(threads: usize) -> Result<ThreadPool> {
    pool_of(threads).build().map_err(|cause| cannot_start(threads, &cause))
}

fn pool_of(threads: usize) -> ThreadPoolBuilder {
    if let Some(bytes) = limits::address_limit() {
        limit_heaps(bytes);
    }
    ThreadPoolBuilder::new().num_threads(threads)
}

fn cannot_start(threads: usize, cause: &ThreadPoolBuildError) -> CommandError {
    CommandError::usage(format!("cannot start {threads} threads: {cause}"))
        .with_advice(Advice::FEWER_THREADS)
}

/// Returns how many more files this process could open at the time of the first call. It may have
/// inherited many descriptors.
fn spare_descriptors() -> usize {
    static SPARE: LazyLock<usize> = LazyLock::new(|| {
        #[cfg(unix)]
        let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
        #[cfg(not(unix))]
        let limit: Option<u64> = None;
        let Some(limit) = limit.and_then(|limit| usize::try_from(limit).ok()) else {
            return usize::MAX;
        };
        // Listing `/dev/fd` uses a descriptor itself, and that one appears in the list.
        match std::fs::read_dir("/dev/fd") {
            Ok(open) => (limit + 1).saturating_sub(open.count()),
            Err(cause) if is_out_of_descriptors(&cause) => 0,
            Err(_) => limit.saturating_sub(8),
        }
    });
    *SPARE
}

pub fn is_out_of_descriptors(cause: &io::Error) -> bool {
    /// This is the error's number on both Linux and macOS.
    const EMFILE: i32 = 24;
    cfg!(unix) && cause.raw_os_error() == Some(EMFILE)
}

/// Fails early if there are too few descriptors to lock a folder, list it and write a file in it.
pub fn check_descriptors() -> Result<()> {
    const MIN: usize = 4;
    match spare_descriptors() {
        MIN.. => Ok(()),
        spare => Err(CommandError::usage(format!(
            "writing needs {MIN} more open files, and the limit leaves {spare}; \
             raise it with `ulimit -n`"
        ))),
    }
}

/// Returns how many files one kind of work, such as locking folders, may keep open for a long time.
pub fn max_kept_open() -> usize {
    spare_descriptors() / 10
}

/// Returns how many judged programs can run at once. Starting one takes a descriptor for its input,
/// and both ends of three pipes.
pub fn max_open_jobs() -> usize {
    max_kept_open().max(1)
}

/// Warns if the limit on open files lets fewer programs run at once than there are threads.
pub fn warn_of_few_descriptors(sink: &dyn Sink) {
    let threads = rayon::current_num_threads();
    let max = max_open_jobs();
    if max < threads {
        let message = format!(
            "the limit on open files lets only {max} of {threads} threads run a program at once; \
             raise it with `ulimit -n`"
        );
        sink.warn(Kind::TOO_MANY_THREADS, &message);
    }
}

/// Runs `work`, and turns a failure to allocate a large array into an error.
pub fn within_memory<T, E: From<CommandError>>(
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> std::result::Result<T, E> {
    catch_exhaustion(work).map_err(CommandError::from)?
}

/// Returns how many blocks this thread has read from a disk or a network file system. Only Linux
/// reports this. Asking for the whole process would make the kernel visit every thread.
pub fn blocks_read() -> u64 {
    // SAFETY: `rusage` is plain numbers, so zeros are a value of it, and the call only fills it in.
    #[cfg(target_os = "linux")]
    return unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
        usage.ru_inblock as u64
    };
    #[cfg(not(target_os = "linux"))]
    return 0;
}

/// Skips freeing a value near the end of a run. Freeing every path of a large listing, on one
/// thread, would add a tenth to a run on tiny files.
pub fn leak_until_exit<T>(value: T) {
    std::mem::forget(value);
}

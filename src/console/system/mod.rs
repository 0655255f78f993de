//! What this process may use: cores, threads, memory and open files.

pub mod limits;

use std::io;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::report::{CommandError, Kind, Result, Sink, Warning};
pub use crate::solver::hardware::crew::cores;
use crate::solver::hardware::memory::{catch_exhaustion, limit_heaps};

/// Makes the calling thread one of a pool of this size, which all its parallel work then uses.
pub fn join_pool(threads: usize) -> Result<()> {
    // Unlike rayon's global pool, this one is not waited for, so the listing can begin meanwhile.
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
}

/// How many more files this process could open when it first asked. It may have inherited many.
fn spare_descriptors() -> usize {
    static SPARE: LazyLock<usize> = LazyLock::new(|| {
        #[cfg(unix)]
        let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
        #[cfg(not(unix))]
        let limit: Option<u64> = None;
        let Some(limit) = limit.and_then(|limit| usize::try_from(limit).ok()) else {
            return usize::MAX;
        };
        // The listing takes a descriptor of its own, which it lists too.
        match std::fs::read_dir("/dev/fd") {
            Ok(open) => (limit + 1).saturating_sub(open.count()),
            Err(cause) if is_out_of_descriptors(&cause) => 0,
            Err(_) => limit.saturating_sub(8),
        }
    });
    *SPARE
}

pub fn is_out_of_descriptors(cause: &io::Error) -> bool {
    /// On Linux and macOS.
    const EMFILE: i32 = 24;
    cfg!(unix) && cause.raw_os_error() == Some(EMFILE)
}

/// Fails at once where a run could not list a folder under its lock and write a file there.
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

/// How many files one kind of work may keep open for long, such as the locks on folders.
pub fn max_kept_open() -> usize {
    spare_descriptors() / 10
}

/// How many judged programs can run at once. Starting one takes its input, and both ends of three
/// pipes.
pub fn max_open_jobs() -> usize {
    max_kept_open().max(1)
}

/// For a command that runs programs on this many threads.
pub fn warn_of_few_descriptors(threads: usize, sink: &dyn Sink) {
    let max = max_open_jobs();
    if max < threads {
        let message = format!(
            "the limit on open files lets only {max} of {threads} threads run a program at once; \
             raise it with `ulimit -n`"
        );
        sink.warning(&Warning::new(Kind::TOO_MANY_THREADS, message));
    }
}

/// Runs `work`, and turns a failure to allocate a large array into a fault.
pub fn within_memory<T, E: From<CommandError>>(
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> std::result::Result<T, E> {
    catch_exhaustion(work).map_err(CommandError::from)?
}

/// How many blocks this thread has had read from a disk or a network file system. Only Linux
/// tells. For the whole process, the kernel would walk every thread.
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

/// For a list of all of a run's files, near its end. Freeing each path, on one thread, would add a
/// tenth to a run on tiny files.
pub fn leak_until_exit<T>(value: T) {
    std::mem::forget(value);
}

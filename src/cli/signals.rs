//! Handles signals: Ctrl-C and similar, a truncated mapped file, and the limits on memory and file
//! size.

use std::sync::Arc;
use std::time::Duration;

use crate::console::Console;
use crate::files::write::scratch;
use crate::solver::hardware::memory::is_exhaustion;

const INTERRUPTED: i32 = 130;
/// After Ctrl-C, pending results get this long to be written, since their reader may have stopped.
const DRAIN: Duration = Duration::from_millis(200);

/// Installs the handlers. If one cannot be installed, its signal still ends the run, and no file is
/// left half written.
pub fn install(console: Arc<Console>) {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A failure to allocate a large array is caught later, and reported as an error in that
        // file.
        if is_exhaustion(panic.payload()) {
            return;
        }
        #[cfg(unix)]
        unix::before_panic_report(panic.payload_as_str().unwrap_or_default());
        report_panic(panic);
    }));

    let on_interrupt = move || {
        crate::runner::process::stop_all();
        scratch::remove_all();
        let console = Arc::clone(&console);
        let (done, drained) = std::sync::mpsc::channel();
        let _ = std::thread::Builder::new().spawn(move || {
            console.interrupt();
            done.send(())
        });
        let _ = drained.recv_timeout(DRAIN);
        std::process::exit(INTERRUPTED);
    };
    #[cfg(unix)]
    unix::install(on_interrupt);
    #[cfg(windows)]
    let _ = ctrlc::set_handler(on_interrupt);
}

#[cfg(unix)]
mod unix {
    use std::io::IsTerminal;
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use libc::{
        SIG_DFL, SIG_IGN, SIGABRT, SIGBUS, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ,
        c_int, sighandler_t,
    };

    use crate::console::CANNOT_RUN;
    use crate::files::kinds::WAIT_FOR_FILES;
    use crate::files::read::TRUNCATED;

    const MEMORY_HINT: &str = "raise the limit, or use fewer threads";

    /// This is checked in advance, because the check is not safe inside a signal handler.
    static MAY_SHOW_A_BAR: AtomicBool = AtomicBool::new(false);
    static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

    pub fn install(on_interrupt: impl FnOnce() + Send + 'static) {
        MAY_SHOW_A_BAR.store(std::io::stderr().is_terminal(), Relaxed);
        let handler = |function: extern "C" fn(c_int)| function as sighandler_t;
        // SAFETY: the handlers call only `pause`, `write` and `_exit`, which are async-signal-safe,
        // and touch only atomics.
        unsafe {
            libc::signal(SIGABRT, handler(on_abort));
            libc::signal(SIGBUS, handler(on_truncation));
            libc::signal(SIGXFSZ, handler(let_the_write_fail));
            // If this signal is ignored, children are reaped before we can learn how they ended.
            libc::signal(SIGCHLD, SIG_DFL);
        }
        // A run under `nohup`, or after `&` in a script, must keep ignoring the signals that it
        // inherited as ignored.
        let wanted =
            [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
        if let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) {
            let _ = std::thread::Builder::new()
                .spawn(move || signals.forever().next().map(|_| on_interrupt()));
        }
    }

    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == SIG_IGN
        }
    }

    /// Makes an oversized write fail with an error. Unlike ignoring the signal, a handler is not
    /// inherited by a judged program.
    extern "C" fn let_the_write_fail(_: c_int) {}

    extern "C" fn on_truncation(_: c_int) {
        die(&["error: ", TRUNCATED, "; ", WAIT_FOR_FILES]);
    }

    /// Rust aborts when an ordinary allocation fails. `errno` cannot confirm that, because printing
    /// a backtrace overwrites it.
    extern "C" fn on_abort(_: c_int) {
        if !HAS_PANICKED.load(Relaxed) {
            die(&["error: aborted, most likely out of memory; ", MEMORY_HINT]);
        }
    }

    /// Ends the run with a plain message if a dependency panicked for lack of memory.
    pub fn before_panic_report(message: &str) {
        if is_allocation_failure(message) {
            die(&["error: out of memory; ", MEMORY_HINT]);
        }
        HAS_PANICKED.store(true, Relaxed);
    }

    /// Recognises the panics of zlib-rs, and of a new thread that cannot map its signal stack.
    /// `errno` would not do, because an earlier failure that was handled may have set it.
    fn is_allocation_failure(message: &str) -> bool {
        message.contains("MemError") || message.contains(&format!("(os error {})", libc::ENOMEM))
    }

    fn die(message: &[&str]) -> ! {
        static REPORTED: AtomicBool = AtomicBool::new(false);
        let below_the_bar = if MAY_SHOW_A_BAR.load(Relaxed) { "\n" } else { "" };
        // SAFETY: these three calls are async-signal-safe, and each pointer is to a string of the
        // length given.
        unsafe {
            // Several threads may fail at once.
            while REPORTED.swap(true, Relaxed) {
                libc::pause();
            }
            for part in [below_the_bar].iter().chain(message).chain(&["\n"]) {
                libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len());
            }
            libc::_exit(CANNOT_RUN.into())
        }
    }

    #[test]
    fn a_panic_after_a_handled_allocation_failure_is_still_a_panic() {
        assert!(Vec::<u8>::new().try_reserve(1 << 60).is_err());
        assert!(!is_allocation_failure("index out of bounds: the len is 12"));
        assert!(is_allocation_failure("assertion failed\n  left: MemError\n right: Ok"));
        assert!(is_allocation_failure("no stack: Cannot allocate memory (os error 12)"));
    }
}

//! Ctrl-C, a mapped file that is truncated, and a limit on file size.

use std::sync::Arc;
use std::time::Duration;

use super::console::Console;
use crate::files::scratch;

const INTERRUPTED: i32 = 130;
/// How long results may take to drain on Ctrl-C, since their reader may have stopped reading.
const DRAIN: Duration = Duration::from_millis(200);

pub fn install(console: Arc<Console>) {
    let on_interrupt = move || {
        crate::runner::stop_all();
        scratch::remove_all();
        let (console, (done, drained)) = (Arc::clone(&console), std::sync::mpsc::channel());
        let _ = std::thread::Builder::new().spawn(move || done.send(console.finish()));
        let _ = drained.recv_timeout(DRAIN);
        std::process::exit(INTERRUPTED);
    };
    // Without a handler Ctrl-C still ends the run, and every file is still whole.
    let catch_interrupts = || _ = ctrlc::set_handler(on_interrupt);
    #[cfg(unix)]
    unix::install(catch_interrupts);
    #[cfg(not(unix))]
    catch_interrupts();
}

#[cfg(unix)]
mod unix {
    use std::sync::atomic::{AtomicBool, Ordering};

    use libc::{SIG_IGN, SIGBUS, SIGHUP, SIGXFSZ, c_int, sighandler_t};

    use crate::cli::console::CANNOT_RUN;
    use crate::files::load::TRUNCATED;

    pub fn install(catch_interrupts: impl FnOnce()) {
        let handler = |function: extern "C" fn(c_int)| function as sighandler_t;
        // SAFETY: both handlers make only async-signal-safe calls.
        unsafe {
            libc::signal(SIGBUS, handler(on_truncation));
            libc::signal(SIGXFSZ, handler(let_the_write_fail));
            // A run under `nohup` must go on ignoring a hang-up.
            let under_nohup = libc::signal(SIGHUP, SIG_IGN) == SIG_IGN;
            catch_interrupts();
            if under_nohup {
                libc::signal(SIGHUP, SIG_IGN);
            }
        }
    }

    /// Unlike ignoring the signal, this is not inherited by a judged program.
    extern "C" fn let_the_write_fail(_: c_int) {}

    extern "C" fn on_truncation(_: c_int) {
        static REPORTED: AtomicBool = AtomicBool::new(false);
        // SAFETY: `pause`, `isatty`, `write` and `_exit` are async-signal-safe, and each pointer
        // is to a static string of the length given.
        unsafe {
            // Several threads may be reading the same file.
            while REPORTED.swap(true, Ordering::Relaxed) {
                libc::pause();
            }
            let below_the_bar = if libc::isatty(libc::STDERR_FILENO) == 1 { "\n" } else { "" };
            for part in [below_the_bar, "error: ", TRUNCATED, "\n"] {
                libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len());
            }
            libc::_exit(CANNOT_RUN.into());
        }
    }
}

//! Gives every failure of foldcheck's own the exit status for trouble.
//!
//! Status 1 means a finding. But Unicorn calls `exit(1)` when it cannot allocate, and Rust ends with
//! 101 after a panic and aborts when it cannot allocate.
#![expect(unsafe_code, reason = "the standard library has no `atexit`")]

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGABRT;
use signal_hook::low_level;

use crate::Status;

static HAS_STATUS: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

/// Runs the command. Whatever else ends the process meanwhile ends it with [`Status::Trouble`].
pub(crate) fn guard(command: impl FnOnce() -> Status) -> Status {
    // SAFETY: `give_up` makes only the system calls `write` and `_exit`, as a signal handler may.
    let on_abort = unsafe { low_level::register(SIGABRT, || give_up()) };
    if on_abort.is_err() || atexit(on_exit) != 0 {
        give_up();
    }
    let status = catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|_| give_up());
    HAS_STATUS.store(true, Ordering::SeqCst);
    status
}

extern "C" fn on_exit() {
    if !HAS_STATUS.load(Ordering::SeqCst) {
        give_up();
    }
}

/// Neither allocates nor takes a lock, since either may be what failed.
fn give_up() -> ! {
    const MESSAGE: &[u8] = b"error: foldcheck itself failed, so there is no verdict; \
        if it ran out of memory, try fewer --jobs\n";
    rustix::io::write(std::io::stderr(), MESSAGE).ok();
    low_level::exit(Status::Trouble as c_int)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn an_exit_a_panic_and_a_failed_allocation_are_trouble() {
        const FAILURE: &str = "FOLDCHECK_TEST_FAILURE";
        if let Ok(failure) = std::env::var(FAILURE) {
            let status = guard(|| match failure.as_str() {
                "exit" => std::process::exit(1),
                "panic" => panic!("on purpose"),
                "allocation" => std::alloc::handle_alloc_error(std::alloc::Layout::new::<u8>()),
                _ => Status::Findings,
            });
            std::process::exit(status as c_int);
        }
        for (failure, status) in [("exit", 2), ("panic", 2), ("allocation", 2), ("none", 1)] {
            let mut this_test = Command::new(std::env::current_exe().unwrap());
            let output = this_test.arg("fatal::").env(FAILURE, failure).output().unwrap();
            let has_message = String::from_utf8_lossy(&output.stderr).contains("itself failed");
            assert_eq!((output.status.code(), has_message), (Some(status), status == 2));
        }
    }
}

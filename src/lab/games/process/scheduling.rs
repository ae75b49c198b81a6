//! How soon a thread wakes when its engine prints.

/// From now on, this thread lets a busy engine run, and reads its lines when the processor is free.
///
/// An engine flushes each line, and by default each line hands the processor to the reader. For
/// Glaurung at depth 4 that costs a seventh of the engine's time. The wait would count against a
/// clock, so this is only for games without one.
pub fn let_lines_gather() {
    #[cfg(target_os = "linux")]
    {
        use std::ffi::c_int;

        const SCHED_OTHER: c_int = 0;
        const SCHED_BATCH: c_int = 3;

        // The standard library cannot set a scheduling policy.
        unsafe extern "C" {
            safe fn sched_getscheduler(thread: c_int) -> c_int;
            fn sched_setscheduler(thread: c_int, policy: c_int, parameters: *const c_int) -> c_int;
        }

        // A policy that the user chose stays.
        if sched_getscheduler(0) == SCHED_OTHER {
            // SAFETY: the kernel reads one `int` from `sched_param`, the priority. A refusal only
            // costs speed.
            unsafe { sched_setscheduler(0, SCHED_BATCH, &0) };
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    /// The 41st field of `stat`, of which the first two end at the bracket.
    fn policy() -> String {
        let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        stat.rsplit_once(')').unwrap().1.split_whitespace().nth(38).unwrap().into()
    }

    #[test]
    fn only_the_calling_thread_becomes_a_batch_thread() {
        let before = policy();
        let after = std::thread::spawn(|| {
            super::let_lines_gather();
            policy()
        });
        assert_eq!(after.join().unwrap(), if before == "0" { "3" } else { &before });
        assert_eq!(policy(), before);
    }
}

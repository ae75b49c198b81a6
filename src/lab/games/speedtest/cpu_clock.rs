//! The processor time of another process. Unlike wall time, it does not grow while others run.

use std::time::Duration;

/// All that its threads have used so far, including those that have ended.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub fn used_by(pid: u32) -> Option<Duration> {
    // The standard library links these, but offers no clock of a process.
    unsafe extern "C" {
        fn clock_getcpuclockid(pid: i32, clock: &mut i32) -> i32;
        fn clock_gettime(clock: i32, time: &mut [i64; 2]) -> i32;
    }
    let (mut clock, mut time) = (0, [0; 2]);
    // SAFETY: each writes only through its reference, and on 64-bit Linux a `timespec` is two `i64`.
    let is_read = unsafe {
        clock_getcpuclockid(pid.cast_signed(), &mut clock) == 0
            && clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time[0] as u64, time[1] as u32))
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub fn used_by(_: u32) -> Option<Duration> {
    None
}

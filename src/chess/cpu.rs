//! Instructions that plain Rust cannot ask for.
//!
//! `darkswitch` itself must start on any x86-64, so it holds two versions of its hot code, and chooses
//! as it runs. An engine that is compiled for a processor with AVX2 has only one.

/// Whether the program holds two versions of its hot code.
#[cfg(target_arch = "x86_64")]
const CHOOSES: bool = !cfg!(target_feature = "avx2");

/// Whether the processor has AVX2, and the bit instructions that came with it.
#[inline(always)]
pub fn is_modern() -> bool {
    #[cfg(target_arch = "x86_64")]
    if CHOOSES {
        return is_x86_feature_detected!("avx2")
            & is_x86_feature_detected!("bmi1")
            & is_x86_feature_detected!("bmi2")
            & is_x86_feature_detected!("lzcnt")
            & is_x86_feature_detected!("popcnt");
    }
    cfg!(target_feature = "avx2")
}

/// Runs the version of `work` that suits the processor. Only code that is inlined into it gains, so
/// each hot function that stays out of line calls this for itself.
#[inline(always)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if CHOOSES {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn modern<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        /// The plain version is out of line, so that the way to `modern` saves no registers.
        #[cold]
        #[inline(never)]
        fn plain<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just said that it has those features.
        return if is_modern() { unsafe { modern(work) } } else { plain(work) };
    }
    work()
}

/// [`dispatch`] for the search, which tests would only compile twice.
#[inline(always)]
pub fn tuned<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(not(debug_assertions))]
    return dispatch(work);
    #[cfg(debug_assertions)]
    work()
}

/// Starts to load a cache line that will be needed soon.
#[inline(always)]
pub fn prefetch<T>(_line: *const T) {
    #[cfg(target_arch = "x86_64")]
    // Safe Rust cannot start a load without waiting for it; `ablate` measures `tt.prefetch`.
    // SAFETY: every x86-64 has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _line, options(nostack, readonly, preserves_flags));
    }
}

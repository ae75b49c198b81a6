//! A hint to the system about the table's memory.

/// Random probes miss the TLB on small pages, and faulting those in slows the start (docs/speed.md).
pub fn ask_for_huge_pages<T>(_memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const MADV_HUGEPAGE: i32 = 14;
        const HUGE_PAGE: usize = 2 << 20;
        unsafe extern "C" {
            fn madvise(start: *mut u8, length: usize, advice: i32) -> i32;
        }
        let start = _memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        if let Some(length) = size_of_val(_memory).checked_sub(skipped) {
            // SAFETY: the range lies inside `_memory`, and this advice never changes its contents.
            unsafe { madvise(start.add(skipped), length, MADV_HUGEPAGE) };
        }
    }
}

//! The table's memory, which lies wholly on huge pages where the system has them.
//!
//! Random probes miss the TLB on small pages, and faulting those in slows the start. A `Vec` cannot
//! begin at a huge page, so both of its ends would be left on small ones.

use super::CacheLine;
use std::alloc::{Layout, alloc, dealloc};
use std::ops::Deref;
use std::ptr::NonNull;

const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Memory {
    lines: NonNull<[CacheLine]>,
    layout: Layout,
}

// SAFETY: it owns its lines, as a `Box` would, and they hold only atomics.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// `None` if there is no room.
    pub fn zeroed(count: usize) -> Option<Self> {
        assert!(count > 0);
        let mut layout = Layout::array::<CacheLine>(count).ok()?;
        if layout.size() >= HUGE_PAGE {
            layout = layout.align_to(HUGE_PAGE).ok()?;
        }
        // SAFETY: the layout is not empty.
        let start = NonNull::new(unsafe { alloc(layout) })?;
        ask_for_huge_pages(start, layout);
        // SAFETY: these are the bytes just allocated, and zeros make valid atomics.
        unsafe { start.write_bytes(0, layout.size()) };
        Some(Self { lines: NonNull::slice_from_raw_parts(start.cast(), count), layout })
    }
}

impl Deref for Memory {
    type Target = [CacheLine];

    #[inline(always)]
    fn deref(&self) -> &[CacheLine] {
        // SAFETY: the lines are initialised, and live as long as `self`.
        unsafe { self.lines.as_ref() }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated the lines with this layout.
        unsafe { dealloc(self.lines.as_ptr().cast(), self.layout) };
    }
}

/// Must come before the memory is first written, because that is when its pages are chosen.
fn ask_for_huge_pages(_start: NonNull<u8>, _layout: Layout) {
    #[cfg(target_os = "linux")]
    if _layout.align() == HUGE_PAGE {
        const MADV_HUGEPAGE: i32 = 14;
        unsafe extern "C" {
            fn madvise(start: *mut u8, length: usize, advice: i32) -> i32;
        }
        // SAFETY: this advice never changes the contents of any memory.
        unsafe { madvise(_start.as_ptr(), _layout.size(), MADV_HUGEPAGE) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::Ordering::Relaxed;

    #[test]
    fn a_large_table_is_empty_and_begins_at_a_huge_page() {
        let count = 3 * HUGE_PAGE / 2 / size_of::<CacheLine>();
        let memory = Memory::zeroed(count).unwrap();
        assert_eq!((memory.len(), memory.as_ptr().addr() % HUGE_PAGE), (count, 0));
        assert!(memory.iter().flat_map(|line| &line.0).all(|word| word.load(Relaxed) == 0));
    }

    #[test]
    fn more_than_any_machine_has_is_refused() {
        assert!(Memory::zeroed(usize::MAX).is_none());
    }
}

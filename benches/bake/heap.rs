//! Measures scratch memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// This thread's bytes in use and their peak. Plain cells cost the timed code next to nothing.
    static USED: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes unchanged to the system allocator, and counting never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        USED.set(USED.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(USED.get()));
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USED.set(USED.get() - layout.size() as isize);
        // SAFETY: `alloc` got the pointer from the system allocator with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The most heap that this thread holds during `run`, beyond what it held before.
pub fn peak_of(run: impl FnOnce()) -> isize {
    let before = USED.get();
    PEAK.set(before);
    run();
    PEAK.get() - before
}

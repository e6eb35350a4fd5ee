//! The mesher's peak of heap memory, as the volume and the surface grow apart.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use vkmarble::mesh::contour::Settings;

use crate::volume::Volume;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

fn count(freed: usize, taken: usize) {
    let change = taken.wrapping_sub(freed);
    PEAK.fetch_max(
        HELD.fetch_add(change, Relaxed).wrapping_add(change),
        Relaxed,
    );
}

// SAFETY: Every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: The caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

pub fn report(settings: &Settings) {
    println!("\nmemory beyond the field, on all cores, for a ball with bumps");
    println!("  voxels  radius  field MB  peak MB");
    for (side, radius) in [(256, 110.0), (512, 110.0), (512, 220.0)] {
        let volume = Volume::of(side, |point| {
            let point = point * side as f32 / 2.0;
            let height = point.length() - radius;
            match height.abs() < 8.0 {
                true => height + 3.0 * (point / 5.0).map(f32::sin).element_product(),
                false => height,
            }
        });
        let before = HELD.load(Relaxed);
        PEAK.store(before, Relaxed);
        volume.contour(settings);
        let [field, peak] = [size_of_val(&volume.values[..]), PEAK.load(Relaxed) - before];
        println!(
            "  {side:5}³  {radius:6}  {:8.0}  {:7.1}",
            field as f64 / 1e6,
            peak as f64 / 1e6
        );
    }
}

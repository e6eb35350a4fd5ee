//! Counting the program's allocations. For that, a benchmark runs itself as the program.

use std::alloc::{GlobalAlloc, Layout, System};
use std::env;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::support::Outcome;

const AS_PROGRAM: &str = "VKMARBLE_COUNT_ALLOCATIONS";

static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// If [`in_a_frame`] started this process, runs the program and prints how often it allocated.
pub fn run_as_program() -> bool {
    let is_program = env::var_os(AS_PROGRAM).is_some();
    if is_program {
        vkmarble::cli::run();
        println!("{}", ALLOCATIONS.load(Ordering::Relaxed));
    }
    is_program
}

/// Allocations by Rust code in each frame, from the difference between a long run and a short one.
pub fn in_a_frame(arguments: &str, prepare: impl Fn(&mut Command) -> &mut Command) -> f64 {
    let count = |frames: u32| {
        let mut program = Command::new(env::current_exe().unwrap());
        program.args(format!("{arguments} --size 64x64 --frames {frames}").split(' '));
        let stdout = Outcome::of(prepare(program.env(AS_PROGRAM, ""))).stdout;
        stdout.lines().next_back().unwrap().parse::<f64>().unwrap()
    };
    // The start of a run varies by some dozens.
    let [short, long] = [300, 1300].map(|frames| count(frames).min(count(frames)));
    (long - short) / 1000.0
}

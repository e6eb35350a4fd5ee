//! Ctrl+C during a write. It ends the program as ever, but only once the unfinished file is gone.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// The signal that is waiting for the writes to end, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static IS_CANCELLED: AtomicBool = AtomicBool::new(false);
static WRITES: Mutex<usize> = Mutex::new(0);

/// For a program to call once. A library must leave signals alone.
pub fn catch_interrupts() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, CAUGHT.clone(), signal as usize)?;
        flag::register_conditional_default(signal, IS_IDLE.clone())?;
    }
    Ok(())
}

/// For a program that is ending: fails the writes under way, and waits until their files are gone.
/// No write begins after it.
pub fn cancel_writes() {
    IS_CANCELLED.store(true, SeqCst);
    loop {
        let writes = WRITES.lock();
        if *writes == 0 {
            return std::mem::forget(writes);
        }
        drop(writes);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// Fails once a signal has come, or the program is ending.
pub fn check_interrupts() -> io::Result<()> {
    match CAUGHT.load(SeqCst) {
        0 if !IS_CANCELLED.load(SeqCst) => Ok(()),
        _ => Err(io::Error::other("interrupted")),
    }
}

/// Holds back the end of the program while it lives.
pub struct Writing(());

impl Writing {
    pub fn begin() -> Self {
        let mut writes = WRITES.lock();
        *writes += 1;
        IS_IDLE.store(false, SeqCst);
        Self(())
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        let mut writes = WRITES.lock();
        *writes -= 1;
        IS_IDLE.store(*writes == 0, SeqCst);
        if let (0, signal @ 1..) = (*writes, CAUGHT.load(SeqCst)) {
            // It returns only for a signal that it does not know.
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// A file that takes no more bytes once a signal has come.
pub struct Interruptible<'a>(pub &'a File);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        check_interrupts()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Interruptible<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

//! The child process, which answers each [`Message`] on its input with one on its output.
//!
//! `build.rs` builds it with plain `rustc`, so it has no crates. It is a program of its own because
//! the executable of a library's user cannot be asked to serve, and ours may have been replaced.

#[path = "../src/backend/protocol.rs"]
mod protocol;
mod system;
mod tools;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{io, thread};

use protocol::{MEMORY_BYTES, Message, OUT_OF_MEMORY, PART_BYTES};
use tools::Tools;

/// shaderc recurses for each term of an expression, at 1 to 3 kB a level.
const STACK_BYTES: usize = 64 << 20;
/// A process touches some tens of megabytes in this time.
const MEMORY_POLL: Duration = Duration::from_millis(10);

/// Ends when a piece of work does.
type Busy = Receiver<()>;

pub fn main() {
    system::settle();
    let (to_worker, requests) = mpsc::channel();
    let (to_watcher, busy_spells) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || serve(requests, &to_watcher))
        .expect("a thread starts");
    thread::spawn(move || watch_memory(busy_spells));
    // The input ends when the parent does, however it dies and whatever we are doing.
    while let Ok(request) = Message::read(&mut io::stdin()) {
        let _ = to_worker.send(request);
    }
    system::exit(0);
}

fn serve(requests: Receiver<Message>, to_watcher: &Sender<Busy>) {
    let tools = Tools::new();
    for request in requests {
        let (_until_replied, busy) = mpsc::channel();
        let _ = to_watcher.send(busy);
        let reply = match request.text.is_empty() {
            true => tools.validate(&request.words),
            false => tools.compile(&request.text, request.words[0]),
        };
        if (4 * reply.words.len()).max(reply.text.len()) > PART_BYTES {
            system::exit(OUT_OF_MEMORY);
        }
        // This fails only if the parent is gone, which `main` will see.
        let _ = reply.write(&mut io::stdout());
    }
}

/// macOS would not enforce an `rlimit`. It polls only during work, so an idle child never wakes.
fn watch_memory(busy_spells: Receiver<Busy>) {
    for busy in busy_spells {
        while busy.recv_timeout(MEMORY_POLL) == Err(RecvTimeoutError::Timeout) {
            if system::resident_bytes() > MEMORY_BYTES {
                system::exit(OUT_OF_MEMORY);
            }
        }
    }
}

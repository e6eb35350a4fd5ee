//! The child process, which answers each [`Message`] on its input with one on its output.
//!
//! `build.rs` builds it with plain `rustc`, so it has no crates. It is a program of its own because
//! the executable of a library's user cannot be asked to serve, and ours may have been replaced.

#[path = "../src/backend/protocol.rs"]
mod protocol;
mod system;
mod tools;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use protocol::{MEMORY_BYTES, Message, OUT_OF_MEMORY, PART_BYTES};
use tools::Tools;

/// shaderc recurses for each term of an expression, at about 3 kB a level.
const STACK_BYTES: usize = 64 << 20;
/// A process touches some tens of megabytes in this time.
const MEMORY_POLL: Duration = Duration::from_millis(10);

pub fn main() {
    system::settle();
    let (sender, requests) = mpsc::channel();
    // The input ends when the parent does, however it dies and whatever we are doing.
    thread::spawn(move || {
        while let Ok(request) = Message::read(&mut io::stdin()) {
            let _ = sender.send(request);
        }
        system::exit(0);
    });
    let tools = Tools::new();
    for request in requests {
        let reply = answer(&tools, &request);
        if (4 * reply.words.len()).max(reply.text.len()) > PART_BYTES {
            system::exit(OUT_OF_MEMORY);
        }
        if reply.write(&mut io::stdout()).is_err() {
            system::exit(0);
        }
    }
}

/// Works on a deep stack, and meanwhile watches the memory. macOS would not enforce an `rlimit`.
fn answer(tools: &Tools, request: &Message) -> Message {
    let (sender, reply) = mpsc::channel();
    let work = move || match request.text.is_empty() {
        true => sender.send(tools.validate(&request.words)),
        false => sender.send(tools.compile(&request.text, request.words[0])),
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        worker.spawn_scoped(scope, work).expect("a thread starts");
        loop {
            match reply.recv_timeout(MEMORY_POLL) {
                Err(RecvTimeoutError::Timeout) if system::resident_bytes() <= MEMORY_BYTES => {}
                Err(_) => system::exit(OUT_OF_MEMORY),
                Ok(reply) => return reply,
            }
        }
    })
}

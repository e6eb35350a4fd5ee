//! One request to a child process, within the time limit.

use std::io::{self, Read};
use std::process::Child;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::program;
use super::protocol::{MEMORY_BYTES, Message, OUT_OF_MEMORY};
use crate::limits;

/// The children that wait for work. All compilers share them, as a start takes a tenth of a second.
static IDLE: Mutex<Vec<Child>> = Mutex::new(Vec::new());

static WAITED: Mutex<Duration> = Mutex::new(Duration::ZERO);

/// Why a request has no reply.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot start the compiler: {0}")]
    Start(#[from] io::Error),
    #[error("the compiler crashed ({0}); look for a mistake here or in your last edit")]
    Crash(String),
    #[error("the compiler ran out of stack; split up the longest expression or list")]
    Stack,
    #[error(
        "the compiler did not finish in {} s; look for a huge array or struct",
        limits::COMPILE_TIME.as_secs()
    )]
    Time,
    #[error(
        "the compiler ran out of its {} MiB of memory; look for a huge array or struct",
        MEMORY_BYTES >> 20
    )]
    Memory,
}

pub fn ask(request: &Message) -> Result<Message, Failure> {
    let mut child = match take_idle() {
        Some(child) => child,
        None => program::start()?,
    };
    let start = Instant::now();
    let exchanged = exchange(&mut child, request);
    *WAITED.lock().unwrap_or_else(PoisonError::into_inner) += start.elapsed();
    match exchanged {
        Ok(reply) => {
            let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
            idle.push(child);
            Ok(reply)
        }
        Err(error) => Err(bury(child, &error)?),
    }
}

/// How long this process has waited for shaderc and the validator, in all.
pub fn time_in_tools() -> Duration {
    *WAITED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One that was killed while it waited is no shader's fault.
fn take_idle() -> Option<Child> {
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    idle.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
    idle.pop()
}

/// Pipes have no timeout, so a thread uses them, and the child's death sets it free.
fn exchange(child: &mut Child, request: &Message) -> io::Result<Message> {
    let mut input = child.stdin.take().expect("it is piped");
    let mut output = child.stdout.take().expect("it is piped");
    let (sender, receiver) = mpsc::channel();
    let reply = thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || {
            let written = request.write(&mut input);
            sender.send(written.and_then(|()| Message::read(&mut output)))
        })?;
        receiver.recv_timeout(limits::COMPILE_TIME).or_else(|_| {
            child.kill()?;
            Err(io::Error::from(io::ErrorKind::TimedOut))
        })?
    });
    child.stdin = Some(input);
    child.stdout = Some(output);
    reply
}

/// Finds out why the exchange ended in `error`.
fn bury(mut child: Child, error: &io::Error) -> io::Result<Failure> {
    // This closes its input, which ends a child that has sent nonsense and is still alive.
    let status = child.wait()?;
    let mut last_words = String::new();
    (child.stderr.expect("it is piped")).read_to_string(&mut last_words)?;
    Ok(if error.kind() == io::ErrorKind::TimedOut {
        Failure::Time
    } else if status.code() == Some(OUT_OF_MEMORY) || last_words.contains("bad_alloc") {
        Failure::Memory
    } else if last_words.contains("overflowed its stack") {
        Failure::Stack
    } else {
        let last_line = last_words.lines().next_back();
        Failure::Crash(last_line.map_or(status.to_string(), str::to_owned))
    })
}

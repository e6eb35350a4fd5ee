//! Child processes: finished ones, and ones that are still running.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// Only a failing test waits this long, so it can allow for a very busy machine.
const PATIENCE: Duration = Duration::from_secs(90);

/// Polls until `attempt` gives something, or gives up with `None`.
pub fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = attempt() {
            return Some(found);
        }
        thread::sleep(
            (start.elapsed() / 8).clamp(Duration::from_millis(2), Duration::from_millis(100)),
        );
    }
    None
}

#[derive(Debug)]
pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status,
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.ended_with(0)
    }

    /// It succeeded, and the validation layer was on and had nothing to say.
    #[track_caller]
    pub fn was_valid(self) -> Self {
        self.succeeded().said("validation: 0 errors, 0 warnings")
    }

    /// It ended with `status` and a message that has `words`.
    #[track_caller]
    pub fn failed(self, status: i32, words: &str) -> Self {
        self.ended_with(status).said(words)
    }

    #[track_caller]
    fn ended_with(self, code: i32) -> Self {
        let Self { status, stderr, .. } = &self;
        assert_eq!(status.code(), Some(code), "{status}\n{stderr}");
        self
    }

    #[track_caller]
    pub fn said(self, words: &str) -> Self {
        assert!(
            self.stderr.contains(words),
            "no `{words}` in:\n{}",
            self.stderr
        );
        self
    }
}

/// A process that is killed on drop.
pub struct Running {
    pub child: Child,
    stderr: Arc<Mutex<String>>,
    reader: Option<JoinHandle<()>>,
    /// How much of `stderr` has been waited for.
    heard: usize,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let spawned = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = spawned
            .unwrap_or_else(|error| panic!("{command:?}: {error}. Run scripts/setup --tests"));
        let (pipe, stderr) = (
            child.stderr.take().unwrap(),
            Arc::<Mutex<String>>::default(),
        );
        let shared = stderr.clone();
        let reader = thread::spawn(move || {
            for line in BufReader::new(pipe).lines().map_while(Result::ok) {
                *shared.lock() += &(line + "\n");
            }
        });
        Self {
            child,
            stderr,
            reader: Some(reader),
            heard: 0,
        }
    }

    pub fn stderr(&self) -> String {
        self.stderr.lock().clone()
    }

    /// Waits for a line with `words` that comes after the last one waited for, and gives it.
    #[track_caller]
    pub fn hear(&mut self, words: &str) -> String {
        let line = until(|| {
            let stderr = self.stderr.lock();
            let at = self.heard + stderr[self.heard..].find(words)?;
            self.heard = at + stderr[at..].find('\n')?;
            stderr[..self.heard].lines().next_back().map(str::to_owned)
        });
        line.unwrap_or_else(|| panic!("never said `{words}`:\n{}", self.account()))
    }

    /// What it has said, and how it ended or what each of its threads is doing.
    pub fn account(&self) -> String {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id()));
        let states = threads.into_iter().flatten().flatten().map(|thread| {
            let stat = fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
            let fields = Vec::from_iter(stat.split_whitespace());
            // The last field is the status of a process that has ended.
            let (state, status) = (fields.get(1..3).unwrap_or_default(), fields.last());
            format!("{} {}", state.join(" "), status.unwrap_or(&""))
        });
        let states = Vec::from_iter(states).join(", ");
        format!("{}threads, states and status: {states}", self.stderr())
    }

    /// Waits for it to end.
    #[track_caller]
    pub fn finish(&mut self) -> Outcome {
        let status = until(|| self.child.try_wait().unwrap());
        let status = status.unwrap_or_else(|| panic!("it never ended:\n{}", self.stderr()));
        self.reader.take().unwrap().join().unwrap();
        let stdout = self
            .child
            .stdout
            .take()
            .map(|pipe| std::io::read_to_string(pipe).unwrap());
        Outcome {
            status,
            stdout: stdout.unwrap_or_default(),
            stderr: self.stderr(),
        }
    }

    /// The CPU time of all its threads so far, in the kernel's ticks of 10 ms.
    pub fn cpu_ticks(&self) -> u64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
        fields
            .skip(11)
            .take(2)
            .map(|ticks| ticks.parse::<u64>().unwrap())
            .sum()
    }

    /// Whether any thread is running, or would be on a less busy machine.
    fn wants_a_core(&self) -> bool {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        threads
            .flatten()
            .flat_map(|thread| fs::read_to_string(thread.path().join("stat")))
            .any(|stat| stat.contains(") R "))
    }

    #[allow(dead_code, reason = "only the benchmarks measure memory")]
    pub fn resident_mebibytes(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kibibytes = status
            .split_once("VmRSS:")
            .unwrap()
            .1
            .split_whitespace()
            .next();
        kibibytes.unwrap().parse::<f64>().unwrap() / 1024.0
    }

    /// Waits for half a second in which it does no work, which a busy loop never gives.
    #[track_caller]
    pub fn falls_asleep(&self) {
        let slept = until(|| {
            let before = self.cpu_ticks();
            thread::sleep(Duration::from_millis(500));
            (self.cpu_ticks() == before && !self.wants_a_core()).then_some(())
        });
        assert!(slept.is_some(), "it never rests:\n{}", self.stderr());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

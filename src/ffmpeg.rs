//! Starting the user's `ffmpeg`, which both reads and writes video.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Result, anyhow};

/// With a log on a pipe, whose lines name their level. It leaves out those below `level`.
///
/// On Linux, the process is killed when the thread that starts it ends.
pub fn command(level: &str) -> Command {
    let mut command = Command::new("ffmpeg");
    command
        .args(["-nostdin", "-hide_banner", "-nostats"])
        .args(["-loglevel", &format!("repeat+level+{level}")])
        .env("AV_LOG_FORCE_NOCOLOR", "1")
        .env_remove("FFREPORT")
        .stderr(Stdio::piped());
    #[cfg(target_os = "linux")]
    end_with_this_thread(&mut command);
    command
}

pub fn spawn(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            anyhow!("video needs `ffmpeg`, which is not on the PATH: install it")
        }
        _ => anyhow!("cannot run `ffmpeg`: {error}"),
    })
}

/// With the prefix, no name is an option or a URL.
pub fn file(path: &Path) -> OsString {
    let mut name = OsString::from("file:");
    name.push(path);
    name
}

/// The message in a line of the log, if it is an error.
pub fn error_in(line: &str) -> Option<&str> {
    let (_, message) = line
        .split_once("[error] ")
        .or(line.split_once("[fatal] "))?;
    Some(message.trim())
}

/// Elsewhere, a child that outlives us ends when it next uses its pipe.
#[cfg(target_os = "linux")]
fn end_with_this_thread(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `prctl` is a bare system call, which may be made between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
}

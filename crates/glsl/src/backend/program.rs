//! Starts the child's executable, which is inside ours.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};

static PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/child.exe"));

/// From a file in memory, so it needs no folder that allows programs and leaves nothing behind.
#[cfg(target_os = "linux")]
pub fn start() -> io::Result<Child> {
    use std::os::fd::FromRawFd;
    use std::os::unix::process::CommandExt;

    // SAFETY: the name ends in NUL.
    let descriptor = unsafe { libc::memfd_create(c"vkmarble-glsl".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    let mut file = unsafe { std::fs::File::from_raw_fd(descriptor) };
    file.write_all(PROGRAM)?;
    spawn(Command::new(format!("/proc/self/fd/{descriptor}")).arg0("vkmarble-glsl"))
}

/// From the temporary folder, which here is the user's own. The file stays for the next run,
/// because Windows cannot delete a running program, and both systems scan a new one.
#[cfg(any(target_os = "macos", windows))]
pub fn start() -> io::Result<Child> {
    let name = format!("vkmarble-glsl-{}.exe", PROGRAM.len());
    let path = std::env::temp_dir().join(name);
    let is_there = || std::fs::read(&path).is_ok_and(|bytes| bytes == PROGRAM);
    if !is_there() {
        let builder = &mut tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut file = builder.tempfile()?;
        file.write_all(PROGRAM)?;
        // Another thread or process may have been quicker.
        if let Err(failure) = file.into_temp_path().persist(&path)
            && !is_there()
        {
            return Err(failure.error);
        }
    }
    spawn(&mut Command::new(&path))
}

/// Away from the terminal, whose Ctrl+C is for the parent alone.
fn spawn(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 8;
        std::os::windows::process::CommandExt::creation_flags(command, DETACHED_PROCESS);
    }
    command.stdin(Stdio::piped());
    command.stdout(Stdio::piped());
    command.stderr(Stdio::piped());
    command.spawn()
}

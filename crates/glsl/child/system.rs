//! What the standard library lacks.

unsafe extern "C" {
    /// Runs no destructors, which another thread inside shaderc would trip over.
    #[link_name = "_exit"]
    pub safe fn exit(status: i32) -> !;
}

/// Holds no folder open, leaves no core file, and has a name in `top`. All of it is optional.
pub fn settle() {
    let _ = std::env::set_current_dir("/");
    #[cfg(target_os = "linux")]
    let _ = std::fs::write("/proc/self/comm", "vkmarble-glsl");
    #[cfg(unix)]
    {
        const RLIMIT_CORE: i32 = 4;
        unsafe extern "C" {
            safe fn setrlimit(resource: i32, limits: &[u64; 2]) -> i32;
        }
        setrlimit(RLIMIT_CORE, &[0, 0]);
    }
}

/// Not from `getrusage`, whose peak Linux hands down from the parent.
#[cfg(target_os = "linux")]
pub fn resident_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mut words = status.split_whitespace();
    words.find(|&word| word == "VmRSS:");
    let kilobytes = words.next().and_then(|word| word.parse().ok());
    kilobytes.unwrap_or(0usize) << 10
}

#[cfg(target_os = "macos")]
pub fn resident_bytes() -> usize {
    const RUSAGE_SELF: i32 = 0;
    const RU_MAXRSS: usize = 4;
    unsafe extern "C" {
        safe fn getrusage(who: i32, usage: &mut [usize; 18]) -> i32;
    }
    let mut usage = [0; 18];
    getrusage(RUSAGE_SELF, &mut usage);
    usage[RU_MAXRSS]
}

#[cfg(windows)]
pub fn resident_bytes() -> usize {
    /// `PROCESS_MEMORY_COUNTERS`.
    #[derive(Default)]
    #[repr(C)]
    struct Counters([u32; 2], [usize; 8]);
    const THIS_PROCESS: isize = -1;
    const WORKING_SET_SIZE: usize = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn K32GetProcessMemoryInfo(process: isize, counters: &mut Counters, size: u32) -> i32;
    }
    let mut counters = Counters::default();
    // SAFETY: the size is that of `counters`.
    unsafe { K32GetProcessMemoryInfo(THIS_PROCESS, &mut counters, size_of::<Counters>() as u32) };
    counters.1[WORKING_SET_SIZE]
}

//! A stand-in for `libvulkan.so.1` that passes calls on to the real one, and gives the answers that
//! real drivers give and lavapipe never does, or that a layer gives only rarely. A file in the current
//! folder asks for each trouble.
//!
//! With `VKMARBLE_TEST_GPU` set, the device calls itself a discrete GPU, and is reset after a hang.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

const TIMEOUT: i32 = 2;
const INITIALIZATION_FAILED: i32 = -3;
const DEVICE_LOST: i32 = -4;
const OUT_OF_DATE: i32 = -1_000_001_004;
const BGRA_SRGB: u32 = 50;
const DISCRETE_GPU: u32 = 2;

/// Longer than the tests' time limits, so that the program finds the hang first.
const RESET_AFTER: Duration = Duration::from_secs(8);

type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> usize;
}

static LOST_DEVICES: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static NEWEST_DEVICE: AtomicUsize = AtomicUsize::new(0);
static STUCK_DEVICES: Mutex<Vec<(usize, Instant)>> = Mutex::new(Vec::new());
static HAS_DESTROYED_A_POOL: AtomicBool = AtomicBool::new(false);

fn is_asked_once(file: &str) -> bool {
    std::fs::remove_file(file).is_ok()
}

fn is_gpu() -> bool {
    std::env::var_os("VKMARBLE_TEST_GPU").is_some()
}

fn stuck_for(device: usize) -> Option<Duration> {
    let stuck = STUCK_DEVICES.lock().unwrap();
    stuck.iter().find(|(stuck, _)| *stuck == device).map(|(_, since)| since.elapsed())
}

fn get_stuck_if_asked(file: &str) {
    if Path::new(file).exists() {
        let _ = std::fs::write("is-stuck", "");
        STUCK_DEVICES.lock().unwrap().push((NEWEST_DEVICE.load(SeqCst), Instant::now()));
    }
}

fn compile_for_ever_if_asked() {
    if is_asked_once("endless-pipelines") {
        std::thread::sleep(Duration::MAX);
    }
}

/// Acts as if the queue were compiling the pipeline that is about to run.
fn sticks_before_running() -> bool {
    get_stuck_if_asked("endless-first-uses");
    is_asked_once("endless-first-uses")
}

macro_rules! intercept {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = |$real:ident| $body:expr;)*) => {
        fn stand_in(name: *const c_char, real: usize) -> usize {
            $(if real != 0 && unsafe { CStr::from_ptr(name) }.to_bytes() == stringify!($name).as_bytes() {
                static REAL: AtomicUsize = AtomicUsize::new(0);
                unsafe extern "C" fn call($($argument: $type),*) -> $result {
                    let $real: unsafe extern "C" fn($($type),*) -> $result = unsafe { transmute(REAL.load(SeqCst)) };
                    unsafe { $body }
                }
                REAL.store(real, SeqCst);
                return call as *const () as usize;
            })*
            real
        }
    };
}

intercept! {
    vkGetDeviceProcAddr(device: usize, name: *const c_char) -> usize = |real| stand_in(name, real(device, name));
    vkGetPhysicalDeviceProperties(adapter: usize, properties: *mut [u32; 5]) -> () = |real| {
        real(adapter, properties);
        if is_gpu() {
            (*properties)[4] = DISCRETE_GPU;
        }
    };
    vkDestroyDevice(device: usize, allocator: usize) -> () = |real| {
        LOST_DEVICES.lock().unwrap().retain(|lost| *lost != device);
        STUCK_DEVICES.lock().unwrap().retain(|(stuck, _)| *stuck != device);
        real(device, allocator)
    };
    vkCreateDevice(adapter: usize, info: usize, allocator: usize, device: *mut usize) -> i32 = |real| {
        // As NVIDIA's does, it makes none beside a lost one.
        let is_refused = is_asked_once("refuse-one-device") || Path::new("refuse-devices").exists();
        if is_refused || !LOST_DEVICES.lock().unwrap().is_empty() {
            return INITIALIZATION_FAILED;
        }
        let result = real(adapter, info, allocator, device);
        NEWEST_DEVICE.store(*device, SeqCst);
        result
    };
    vkWaitForFences(device: usize, count: u32, fences: usize, all: u32, limit: u64) -> i32 = |real| {
        let is_reset = is_gpu() && stuck_for(device).is_some_and(|time| time > RESET_AFTER);
        if is_reset || is_asked_once("lose-the-device") {
            LOST_DEVICES.lock().unwrap().push(device);
        }
        if LOST_DEVICES.lock().unwrap().contains(&device) {
            // A lost device runs nothing, so the real one has to finish first.
            real(device, count, fences, all, u64::MAX);
            return DEVICE_LOST;
        }
        if Path::new("busy").exists() || stuck_for(device).is_some() {
            std::thread::sleep(Duration::from_nanos(limit));
            return TIMEOUT;
        }
        real(device, count, fences, all, limit)
    };
    vkCmdDrawIndexed(buffer: usize, count: u32, instances: u32, first: u32, offset: i32, first_instance: u32) -> () = |real| {
        let _ = std::fs::rename("busy-at-the-next-draw", "busy");
        get_stuck_if_asked("endless-draws");
        // More than a screen or the overlay has.
        if count > 20_000 {
            get_stuck_if_asked("endless-meshes");
        }
        if !sticks_before_running() {
            real(buffer, count, instances, first, offset, first_instance)
        }
    };
    vkCmdDispatchBase(buffer: usize, x: u32, y: u32, z: u32, columns: u32, rows: u32, layers: u32) -> () = |real| {
        get_stuck_if_asked("endless-bakes");
        if !sticks_before_running() {
            real(buffer, x, y, z, columns, rows, layers)
        }
    };
    vkCreateGraphicsPipelines(device: usize, cache: u64, count: u32, infos: usize, allocator: usize, made: usize) -> i32 = |real| {
        compile_for_ever_if_asked();
        real(device, cache, count, infos, allocator, made)
    };
    vkCreateComputePipelines(device: usize, cache: u64, count: u32, infos: usize, allocator: usize, made: usize) -> i32 = |real| {
        compile_for_ever_if_asked();
        real(device, cache, count, infos, allocator, made)
    };
    vkDestroyCommandPool(device: usize, pool: u64, allocator: usize) -> () = |real| {
        HAS_DESTROYED_A_POOL.store(true, SeqCst);
        real(device, pool, allocator)
    };
    vkQueueSubmit2(queue: usize, count: u32, submissions: usize, fence: u64) -> i32 = |real| {
        let is_fatal = HAS_DESTROYED_A_POOL.load(SeqCst) && Path::new("read-old-submissions").exists();
        assert!(!is_fatal, "a submission follows the end of a command pool");
        real(queue, count, submissions, fence)
    };
    vkAcquireNextImageKHR(device: usize, swapchain: u64, limit: u64, semaphore: u64, fence: u64, index: usize) -> i32 = |real| {
        if is_asked_once("out-of-date") { OUT_OF_DATE } else { real(device, swapchain, limit, semaphore, fence, index) }
    };
    vkGetPhysicalDeviceSurfaceFormatsKHR(adapter: usize, surface: u64, count: *mut u32, formats: *mut [u32; 2]) -> i32 = |real| {
        let result = real(adapter, surface, count, formats);
        if !formats.is_null() && Path::new("only-srgb").exists() {
            std::slice::from_raw_parts_mut(formats, *count as usize).fill([BGRA_SRGB, 0]);
        }
        result
    };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vkGetInstanceProcAddr(instance: usize, name: *const c_char) -> usize {
    let _ = std::fs::remove_file("vulkan-is-not-loaded");
    let path = CString::new(std::env::var("REAL_VULKAN_LOADER").unwrap()).unwrap();
    unsafe {
        // Once unloaded, this library would lose its name to the real one.
        dlopen(c"libvulkan.so.1".as_ptr(), 1);
        let real: Lookup = transmute(dlsym(dlopen(path.as_ptr(), 1), c"vkGetInstanceProcAddr".as_ptr()));
        stand_in(name, real(instance, name))
    }
}

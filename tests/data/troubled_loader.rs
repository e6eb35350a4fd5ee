//! A stand-in for `libvulkan.so.1` that passes calls on to the real one, and gives the answers that
//! real drivers give and lavapipe never does, or that a layer gives only rarely. A file in the current
//! folder asks for each trouble.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

const TIMEOUT: i32 = 2;
const DEVICE_LOST: i32 = -4;
const OUT_OF_DATE: i32 = -1_000_001_004;
const BGRA_SRGB: u32 = 50;

type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> usize;
}

static IS_LOST: AtomicBool = AtomicBool::new(false);
static NEWEST_DEVICE: AtomicUsize = AtomicUsize::new(0);
static STUCK_DEVICES: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static HAS_DESTROYED_A_POOL: AtomicBool = AtomicBool::new(false);

fn is_asked_once(file: &str) -> bool {
    std::fs::remove_file(file).is_ok()
}

fn get_stuck_if_asked(file: &str) {
    if Path::new(file).exists() {
        let _ = std::fs::write("is-stuck", "");
        STUCK_DEVICES.lock().unwrap().push(NEWEST_DEVICE.load(SeqCst));
    }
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
    vkCreateDevice(adapter: usize, info: usize, allocator: usize, device: *mut usize) -> i32 = |real| {
        IS_LOST.store(false, SeqCst);
        let result = real(adapter, info, allocator, device);
        NEWEST_DEVICE.store(*device, SeqCst);
        result
    };
    vkWaitForFences(device: usize, count: u32, fences: usize, all: u32, limit: u64) -> i32 = |real| {
        if Path::new("busy").exists() || STUCK_DEVICES.lock().unwrap().contains(&device) {
            std::thread::sleep(Duration::from_nanos(limit));
            return TIMEOUT;
        }
        let result = real(device, count, fences, all, limit);
        IS_LOST.fetch_or(result == 0 && is_asked_once("lose-the-device"), SeqCst);
        if result == 0 && IS_LOST.load(SeqCst) { DEVICE_LOST } else { result }
    };
    vkCmdDrawIndexed(buffer: usize, count: u32, instances: u32, first: u32, offset: i32, first_instance: u32) -> () = |real| {
        let _ = std::fs::rename("busy-at-the-next-draw", "busy");
        get_stuck_if_asked("endless-draws");
        // More than a screen or the overlay has.
        if count > 20_000 {
            get_stuck_if_asked("endless-meshes");
        }
        real(buffer, count, instances, first, offset, first_instance)
    };
    vkCmdDispatchBase(buffer: usize, x: u32, y: u32, z: u32, columns: u32, rows: u32, layers: u32) -> () = |real| {
        get_stuck_if_asked("endless-bakes");
        real(buffer, x, y, z, columns, rows, layers)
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
    let _ = std::fs::write("vulkan-was-loaded", "");
    let path = CString::new(std::env::var("REAL_VULKAN_LOADER").unwrap()).unwrap();
    unsafe {
        let real: Lookup = transmute(dlsym(dlopen(path.as_ptr(), 1), c"vkGetInstanceProcAddr".as_ptr()));
        stand_in(name, real(instance, name))
    }
}

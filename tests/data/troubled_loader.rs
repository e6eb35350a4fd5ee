//! A stand-in for `libvulkan.so.1` that passes calls on to the real one, and gives the answers that
//! real drivers give and lavapipe never does, or that a layer gives only rarely. A file in the current
//! folder asks for each trouble.
//!
//! With `VKMARBLE_TEST_GPU` set, the device calls itself a discrete GPU, and is reset after a hang.

use std::ffi::{CStr, CString, c_char, c_void};
use std::io::Write;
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
const VULKAN_1_2_PROPERTIES: u32 = 52;
const LOCAL_AND_VISIBLE: u32 = 0b11;
const COHERENT: u32 = 0b100;
const CACHED: u32 = 0b1000;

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
/// Lavapipe has one queue, which also serves as the second.
static REAL_QUEUE: Mutex<usize> = Mutex::new(0);
const SECOND_QUEUE: usize = 8;

fn is_asked(file: &str) -> bool {
    Path::new(file).exists()
}

/// Adds a line to the file `calls`, if there is one.
fn report(call: &str) {
    let file = std::fs::File::options().append(true).open("calls");
    let _ = file.and_then(|mut file| file.write_all(format!("{call}\n").as_bytes()));
}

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
    if is_asked(file) {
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

/// Only with two queues can two threads meet here.
fn on_real_queue(queue: usize, call: impl FnOnce(usize) -> i32) -> i32 {
    match is_asked("two-queues") {
        true => call(*REAL_QUEUE.lock().unwrap()),
        false => call(queue),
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
    vkGetPhysicalDeviceProperties(adapter: usize, properties: *mut [u32; 5]) -> () = |real| {
        real(adapter, properties);
        if is_gpu() {
            (*properties)[4] = DISCRETE_GPU;
        }
        if is_asked("vulkan-1.2") {
            (*properties)[0] = 1 << 22 | 2 << 12;
        }
    };
    vkGetPhysicalDeviceProperties2(adapter: usize, properties: *mut [usize; 2]) -> () = |real| {
        real(adapter, properties);
        let mut next = properties;
        while !next.is_null() {
            if (*next)[0] as u32 == VULKAN_1_2_PROPERTIES && is_asked("as-moltenvk") {
                // The driver's name follows the header and the driver's id.
                next.cast::<u8>().add(20).copy_from(c"MoltenVK".as_ptr().cast(), 9);
            }
            next = (*next)[1] as _;
        }
    };
    vkCmdCopyQueryPoolResults(buffer: usize, pool: u64, first: u32, count: u32, to: u64, offset: u64, stride: u64, flags: u32) -> () = |real| {
        if !is_asked("uncopied-queries") {
            real(buffer, pool, first, count, to, offset, stride, flags)
        }
    };
    vkGetPhysicalDeviceMemoryProperties(adapter: usize, properties: *mut [u32; 5]) -> () = |real| {
        real(adapter, properties);
        if is_asked("incoherent-cache") {
            // The count, and then the flags and the heap of each type.
            *properties = [2, LOCAL_AND_VISIBLE | COHERENT, 0, LOCAL_AND_VISIBLE | CACHED, 0];
        }
    };
    vkGetBufferMemoryRequirements(device: usize, buffer: u64, requirements: *mut [u32; 5]) -> () = |real| {
        real(device, buffer, requirements);
        if is_asked("incoherent-cache") {
            (*requirements)[4] = 0b11;
        }
    };
    vkAllocateMemory(device: usize, info: *const [u32; 8], allocator: usize, memory: usize) -> i32 = |real| {
        let mut info = *info.cast::<[u64; 4]>();
        report(&format!("allocate type {}", info[3] as u32));
        info[3] = 0;
        real(device, (&raw const info).cast(), allocator, memory)
    };
    vkInvalidateMappedMemoryRanges(device: usize, count: u32, ranges: usize) -> i32 = |real| {
        report("invalidate");
        real(device, count, ranges)
    };
    vkGetPhysicalDeviceQueueFamilyProperties(adapter: usize, count: *mut u32, families: *mut [u32; 2]) -> () = |real| {
        real(adapter, count, families);
        if !families.is_null() && is_asked("two-queues") {
            (*families)[1] = 2;
        }
    };
    vkGetDeviceQueue(device: usize, family: u32, index: u32, queue: *mut usize) -> () = |real| {
        real(device, family, 0, queue);
        if index == 1 {
            *REAL_QUEUE.lock().unwrap() = queue.replace(SECOND_QUEUE);
        }
    };
    vkQueuePresentKHR(queue: usize, info: usize) -> i32 = |real| {
        report(if queue == SECOND_QUEUE { "present apart" } else { "present" });
        on_real_queue(queue, |queue| real(queue, info))
    };
    vkQueueWaitIdle(queue: usize) -> i32 = |real| on_real_queue(queue, |queue| real(queue));
    vkDestroyDevice(device: usize, allocator: usize) -> () = |real| {
        LOST_DEVICES.lock().unwrap().retain(|lost| *lost != device);
        STUCK_DEVICES.lock().unwrap().retain(|(stuck, _)| *stuck != device);
        real(device, allocator)
    };
    vkCreateDevice(adapter: usize, info: usize, allocator: usize, device: *mut usize) -> i32 = |real| {
        // As NVIDIA's does, it makes none beside a lost one.
        let is_refused = is_asked_once("refuse-one-device") || is_asked("refuse-devices");
        let is_second = NEWEST_DEVICE.load(SeqCst) != 0 && is_asked("one-device-a-process");
        if is_refused || is_second || !LOST_DEVICES.lock().unwrap().is_empty() {
            return INITIALIZATION_FAILED;
        }
        // The count of queues, in the first of the families that `info` points to.
        (*(info as *const [*mut [u32; 7]; 4]))[3].as_mut().unwrap()[6] = 1;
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
        if is_asked("busy") || stuck_for(device).is_some() {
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
        let is_fatal = HAS_DESTROYED_A_POOL.load(SeqCst) && is_asked("read-old-submissions");
        assert!(!is_fatal, "a submission follows the end of a command pool");
        report("submit");
        let result = on_real_queue(queue, |queue| real(queue, count, submissions, fence));
        if is_asked("slow-submits") {
            std::thread::sleep(Duration::from_millis(200));
        }
        result
    };
    vkAcquireNextImageKHR(device: usize, swapchain: u64, limit: u64, semaphore: u64, fence: u64, index: usize) -> i32 = |real| {
        if is_asked_once("out-of-date") { OUT_OF_DATE } else { real(device, swapchain, limit, semaphore, fence, index) }
    };
    vkGetPhysicalDeviceSurfaceFormatsKHR(adapter: usize, surface: u64, count: *mut u32, formats: *mut [u32; 2]) -> i32 = |real| {
        let result = real(adapter, surface, count, formats);
        if !formats.is_null() && is_asked("only-srgb") {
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

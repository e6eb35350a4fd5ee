//! The default sound device, through ALSA, which PulseAudio and PipeWire also serve.
//!
//! The library is loaded at the first sound, so the program starts without it.

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr;
use std::sync::LazyLock;

use libloading::Library;

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "big") { 3 } else { 2 };
const ACCESS_RW_INTERLEAVED: c_int = 3;
const YES: c_int = 1;
const LATENCY_MICROSECONDS: c_uint = 100_000;

type Handle = *mut c_void;

struct Alsa {
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    writei: unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    delay: unsafe extern "C" fn(Handle, *mut c_long) -> c_int,
    drop: unsafe extern "C" fn(Handle) -> c_int,
    prepare: unsafe extern "C" fn(Handle) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    _library: Library,
}

static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| Alsa::load().ok());

/// An open stream of 16-bit stereo.
pub struct Pcm {
    alsa: &'static Alsa,
    handle: Handle,
}

impl Alsa {
    fn load() -> Result<Self, libloading::Error> {
        /// The caller of a C function cleans up its arguments, so this may ignore them.
        extern "C" fn say_nothing() {}
        type SetHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;
        // SAFETY: the types are those of ALSA's headers, and the library stays loaded.
        unsafe {
            let library = Library::new("libasound.so.2")?;
            library.get::<SetHandler>(b"snd_lib_error_set_handler")?(say_nothing);
            Ok(Self {
                open: *library.get(b"snd_pcm_open")?,
                set_params: *library.get(b"snd_pcm_set_params")?,
                writei: *library.get(b"snd_pcm_writei")?,
                recover: *library.get(b"snd_pcm_recover")?,
                delay: *library.get(b"snd_pcm_delay")?,
                drop: *library.get(b"snd_pcm_drop")?,
                prepare: *library.get(b"snd_pcm_prepare")?,
                close: *library.get(b"snd_pcm_close")?,
                _library: library,
            })
        }
    }
}

impl Pcm {
    /// ALSA resamples if the device lacks this rate.
    pub fn open(rate: u32) -> Option<Self> {
        let (alsa, mut handle) = (ALSA.as_ref()?, ptr::null_mut());
        // SAFETY: both pointers are good for the call.
        if unsafe { (alsa.open)(&mut handle, c"default".as_ptr(), STREAM_PLAYBACK, 0) } < 0 {
            return None;
        }
        let pcm = Self { alsa, handle };
        let (format, access) = (FORMAT_S16, ACCESS_RW_INTERLEAVED);
        // SAFETY: the stream is open.
        let status = unsafe {
            (alsa.set_params)(handle, format, access, 2, rate, YES, LATENCY_MICROSECONDS)
        };
        (status >= 0).then_some(pcm)
    }

    /// How many samples are written and not yet heard.
    pub fn delay(&self) -> u32 {
        let mut samples = 0;
        // SAFETY: the stream is open.
        let status = unsafe { (self.alsa.delay)(self.handle, &mut samples) };
        if status < 0 {
            0
        } else {
            u32::try_from(samples).unwrap_or(0)
        }
    }

    /// Waits for room, and starts again after a dropout. `None` means that the device is gone.
    pub fn write(&mut self, samples: &[[i16; 2]]) -> Option<()> {
        let (start, count) = (samples.as_ptr().cast(), samples.len() as c_ulong);
        // SAFETY: the stream is open, and takes samples of this form.
        let is_alive = unsafe {
            let written = (self.alsa.writei)(self.handle, start, count);
            written >= 0 || (self.alsa.recover)(self.handle, written as c_int, YES) >= 0
        };
        is_alive.then_some(())
    }

    /// Stops at once, and is then ready for more.
    pub fn discard(&mut self) {
        // SAFETY: the stream is open. A failure shows at the next write.
        unsafe {
            (self.alsa.drop)(self.handle);
            (self.alsa.prepare)(self.handle);
        }
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the stream is open, and is not used again.
        unsafe { (self.alsa.close)(self.handle) };
    }
}

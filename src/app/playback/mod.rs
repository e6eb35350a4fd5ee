//! Playing a scene's sounds in step with its clock.

mod alsa;
mod cursor;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::scene::{Asset, Input, Sound};
use alsa::Pcm;
use cursor::Cursor;

/// How much is written at once.
const CHUNKS_A_SECOND: u32 = 100;

/// What a running clock read, and when.
pub type Reading = (f64, Instant);

/// A thread for each sound. With no sound, it does nothing at all.
#[derive(Default)]
pub struct Playback(Vec<Speaker>);

/// Its thread ends soon after it is dropped.
struct Speaker {
    hash: u64,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    order: Mutex<Order>,
    changed: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Order {
    #[default]
    Pause,
    Play(Reading),
    Close,
}

impl Playback {
    /// Plays the sounds among `inputs`, and no others. `None` is a clock that stands.
    pub fn follow(&mut self, inputs: &[Input], clock: Option<Reading>) {
        let sounds = inputs.iter().filter_map(Input::sound);
        (self.0).retain(|speaker| sounds.clone().any(|sound| sound.hash == speaker.hash));
        for sound in sounds {
            if !self.0.iter().any(|speaker| speaker.hash == sound.hash) {
                self.0.push(Speaker::start(sound.clone()));
            }
        }
        for speaker in &self.0 {
            speaker.tell(clock.map_or(Order::Pause, Order::Play));
        }
    }
}

impl Speaker {
    fn start(sound: Arc<Asset<Sound>>) -> Self {
        let speaker = Self {
            hash: sound.hash,
            shared: Arc::default(),
        };
        let shared = speaker.shared.clone();
        // With no thread, no library or no device, the scene runs in silence.
        let thread = thread::Builder::new().name("sound".into());
        let _ = thread.spawn(move || shared.play(&sound.contents));
        speaker
    }

    fn tell(&self, order: Order) {
        *self.shared.order.lock() = order;
        self.shared.changed.notify_one();
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.tell(Order::Close);
    }
}

impl Shared {
    fn play(&self, sound: &Sound) -> Option<()> {
        let mut device = Pcm::open(sound.rate)?;
        let mut cursor = Cursor::new(sound.rate);
        let mut chunk = vec![[0; 2]; (sound.rate / CHUNKS_A_SECOND) as usize];
        loop {
            let order = *self.order.lock();
            let (time, read_at) = match order {
                Order::Play(reading) => reading,
                Order::Close => return Some(()),
                Order::Pause => {
                    device.discard();
                    cursor = Cursor::new(sound.rate);
                    let is_paused = |order: &mut Order| *order == Order::Pause;
                    self.changed.wait_while(&mut self.order.lock(), is_paused);
                    continue;
                }
            };
            // What is written now is heard after all that the device holds.
            let delay = device.delay();
            let due = sound.position(time + read_at.elapsed().as_secs_f64()) + i64::from(delay);
            let start = cursor.take(due, chunk.len() as i64);
            // A device that holds nothing does not make a write wait.
            if delay == 0 && start > due {
                thread::sleep(Duration::from_secs_f64(
                    (start - due) as f64 / f64::from(sound.rate),
                ));
            }
            for (sample, position) in chunk.iter_mut().zip(start..) {
                *sample = sound.sample(position);
            }
            device.write(&chunk)?;
        }
    }
}

//! The keys that a scene reads, from the window's events to its frames.

use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::scene::{KeySet, Keys, Moment};

/// Each press of a key gets a frame of its own. Past this many, the scene would only lag.
const MAX_OWED: u8 = 8;

pub struct Keyboard {
    /// With the code that each went down as.
    held: Vec<(PhysicalKey, u8)>,
    /// For each code, the presses that no frame has had yet.
    owed: [u8; 256],
    /// The latest frame, and what it had.
    frame: Moment,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            held: Vec::new(),
            owed: [0; 256],
            frame: Moment::default(),
        }
    }
}

impl Keyboard {
    pub fn press(&mut self, event: &KeyEvent) {
        if let Some(code) = key_code(event).filter(|_| !event.repeat) {
            self.held.push((event.physical_key, code));
            let owed = &mut self.owed[usize::from(code)];
            *owed = MAX_OWED.min(*owed + 1);
        }
    }

    pub fn release(&mut self, key: PhysicalKey) {
        self.held.retain(|(held, _)| *held != key);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    /// The keys for a picture at `moment`. Only a new frame spends a press, since only then does a
    /// simulation run. A paused picture shows the keys as they are.
    pub fn keys_at(&mut self, moment: &Moment, is_paused: bool) -> Keys {
        if moment.restarts != self.frame.restarts {
            self.owed = [0; 256];
            self.frame = Moment {
                keys: Keys::default(),
                ..*moment
            };
        }
        let is_new = moment.index != self.frame.index;
        let mut keys = self.frame.keys;
        if !is_new && !is_paused {
            return keys;
        }
        keys.down = KeySet::default();
        for &(_, code) in &self.held {
            keys.down.set(code, true);
        }
        for (code, owed) in (0..=u8::MAX).zip(&mut self.owed) {
            let presses = if is_new { 1.min(*owed) } else { *owed };
            keys.toggled
                .set(code, keys.toggled.contains(code) ^ (presses % 2 == 1));
            if is_new {
                *owed -= presses;
                keys.pressed.set(code, presses > 0);
            }
        }
        if is_new {
            // Or a tap between two frames would never be down.
            keys.down = keys.down.union(keys.pressed);
            self.frame = Moment { keys, ..*moment };
        }
        keys
    }
}

/// JavaScript's `keyCode`. As in a browser, a Latin letter goes by the layout, and any other key
/// by its place on a US keyboard.
fn key_code(event: &KeyEvent) -> Option<u8> {
    use KeyCode::*;
    #[rustfmt::skip]
    const RUNS: [(u8, &[KeyCode]); 15] = [
        (8, &[Backspace, Tab]),
        (13, &[Enter]),
        (13, &[NumpadEnter]),
        (16, &[ShiftLeft, ControlLeft, AltLeft, Pause, CapsLock]),
        (16, &[ShiftRight, ControlRight, AltRight]),
        (32, &[Space, PageUp, PageDown, End, Home, ArrowLeft, ArrowUp, ArrowRight, ArrowDown]),
        (45, &[Insert, Delete]),
        (48, &[Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]),
        (65, &[KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM]),
        (78, &[KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ]),
        (96, &[Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9]),
        (106, &[NumpadMultiply, NumpadAdd, NumpadComma, NumpadSubtract, NumpadDecimal, NumpadDivide]),
        (112, &[F1, F2, F3, F4, F5, F6, F7, F8, F9, F10]),
        (186, &[Semicolon, Equal, Comma, Minus, Period, Slash, Backquote]),
        (219, &[BracketLeft, Backslash, BracketRight, Quote]),
    ];
    if let Key::Character(text) = event.key_without_modifiers()
        && let &[letter @ b'a'..=b'z'] = text.as_bytes()
    {
        return Some(letter.to_ascii_uppercase());
    }
    RUNS.iter().find_map(|(first, keys)| {
        let index = keys.iter().position(|&key| event.physical_key == key)?;
        Some(first + index as u8)
    })
}

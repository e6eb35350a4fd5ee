//! The mouse and the keyboard.

use std::time::Instant;

use glam::{Quat, Vec2, Vec3, Vec4, vec2};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey};

use super::keyboard::Keyboard;
use super::navigation::{Move, Turn};
use super::travel::Travel;

const ARROW_DEGREES: f32 = 5.0;
/// A hand that clicks moves the pointer a little too.
const CLICK_PIXELS: f32 = 4.0;
const TOUCHPAD_PIXELS_A_NOTCH: f32 = 40.0;

/// The list that the overlay shows.
pub const KEYS: [(&str, &str); 18] = [
    ("Drag, arrows", "turn"),
    ("Right drag", "pan"),
    ("Wheel, + and -", "zoom"),
    ("W A S D, Q E", "move; Shift is faster"),
    ("R", "reset the view"),
    ("1 to 9", "choose a view"),
    ("Space", "pause the clock"),
    (".", "step one frame"),
    ("Backspace", "start again"),
    ("H", "hold, to compare"),
    ("Ctrl+point", "the value of a pixel"),
    ("Ctrl+click", "its source and values"),
    ("Ctrl+Z, Ctrl+Y", "undo, redo"),
    ("Ctrl+S", "save values and camera"),
    ("Tab", "hide the overlay"),
    ("F12", "screenshot"),
    ("F11", "full screen"),
    ("Escape", "quit"),
];

/// What the user asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Move(Move),
    /// Only what the next frame reads of the mouse or the keyboard has changed.
    Point,
    /// The button went down and up on this pixel, with no drag between.
    Click([u32; 2]),
    /// The button went down on this pixel with Ctrl.
    Trace([u32; 2]),
    /// The view with this index.
    View(usize),
    ResetView,
    Pause,
    Step,
    Restart,
    Hold,
    Undo,
    Redo,
    Save,
    ToggleOverlay,
    Screenshot,
    FullScreen,
    Quit,
}

/// Turns events into actions.
#[derive(Default)]
pub struct Controls {
    /// In pixels from the top left.
    pub pointer: Vec2,
    /// As Shadertoy has it, from the bottom left: xy follows a drag, and zw is where it began. z is
    /// negative once the button is up, and w once the frame of the click is over.
    pub mouse: Vec4,
    pub keyboard: Keyboard,
    /// Plain keys go to `keyboard`, and ours take Ctrl.
    pub is_keyboard_lent: bool,
    pub travel: Travel,
    /// As the camera's: the trackball is where the model is.
    pub shift: f32,
    is_dragging: bool,
    is_panning: bool,
    /// Where the button went down, until the pointer leaves that spot.
    pressed_at: Option<Vec2>,
    modifiers: ModifiersState,
}

impl Controls {
    /// `is_taken` says that the overlay has the pointer or the keyboard, whichever the event is from.
    pub fn on_event(
        &mut self,
        event: &WindowEvent,
        [width, height]: [u32; 2],
        is_taken: bool,
    ) -> Option<Action> {
        let size = vec2(width as f32, height as f32).max(Vec2::ONE);
        let from_bottom = |pointer: Vec2| vec2(pointer.x, size.y - pointer.y);
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                self.travel
                    .hurry(self.modifiers.shift_key(), Instant::now());
            }
            WindowEvent::CursorMoved { position, .. } => {
                let mut from = std::mem::replace(
                    &mut self.pointer,
                    vec2(position.x as f32, position.y as f32),
                );
                if self.is_dragging {
                    [self.mouse.x, self.mouse.y] = from_bottom(self.pointer).into();
                    match self.pressed_at {
                        Some(start) if start.distance(self.pointer) < CLICK_PIXELS => {
                            return Some(Action::Point);
                        }
                        _ => from = self.pressed_at.take().unwrap_or(from),
                    }
                    let centred = |at| from_bottom(at) - Vec2::X * 0.5 * self.shift * size.x;
                    let turn = drag(centred(from), centred(self.pointer), size);
                    return Some(Action::Move(Move::Turn(turn)));
                }
                if self.is_panning {
                    let by = from_bottom(self.pointer) - from_bottom(from);
                    return Some(Action::Move(Move::Pan(2.0 * by / size.y)));
                }
            }
            WindowEvent::MouseInput {
                button: MouseButton::Middle | MouseButton::Right,
                state,
                ..
            } => self.is_panning = state.is_pressed() && !is_taken,
            WindowEvent::MouseInput {
                button: MouseButton::Left,
                state,
                ..
            } => {
                if state.is_pressed() && !is_taken && self.is_command() {
                    return Some(Action::Trace(
                        self.pointer.min(size - 1.0).as_uvec2().into(),
                    ));
                }
                self.is_dragging = state.is_pressed() && !is_taken;
                let at = from_bottom(self.pointer);
                self.mouse = if self.is_dragging {
                    Vec4::from((at, at))
                } else {
                    self.mouse.with_z(-self.mouse.z.abs())
                };
                let clicked = std::mem::replace(
                    &mut self.pressed_at,
                    self.is_dragging.then_some(self.pointer),
                );
                return Some(clicked.map_or(Action::Point, |at| {
                    Action::Click(at.min(size - 1.0).as_uvec2().into())
                }));
            }
            WindowEvent::MouseWheel { delta, .. } if !is_taken => {
                return Some(zoom(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => *notches,
                    MouseScrollDelta::PixelDelta(pixels) => {
                        pixels.y as f32 / TOUCHPAD_PIXELS_A_NOTCH
                    }
                }));
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                return Some(zoom(*delta as f32 * 10.0));
            }
            WindowEvent::Focused(false) => {
                self.keyboard.release_all();
                self.travel.release_all();
                return self.is_keyboard_lent.then_some(Action::Point);
            }
            WindowEvent::KeyboardInput { event, .. } if !event.state.is_pressed() => {
                self.keyboard.release(event.physical_key);
                self.travel.set(event.physical_key, false, Instant::now());
                return self.is_keyboard_lent.then_some(Action::Point);
            }
            // X11 replays the keys that are down when the focus arrives, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if !is_taken => return self.key(event),
            _ => {}
        }
        None
    }

    /// A frame has read `mouse`. Says whether the next one will find it changed.
    pub fn spend_click(&mut self) -> bool {
        let was_clicked = self.mouse.w > 0.0;
        self.mouse.w = -self.mouse.w.abs();
        was_clicked
    }

    fn is_command(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    fn key(&mut self, event: &KeyEvent) -> Option<Action> {
        let is_command = self.is_command();
        let is_ours = match event.logical_key {
            Key::Named(NamedKey::Escape | NamedKey::F11 | NamedKey::F12) => true,
            Key::Named(NamedKey::Control | NamedKey::Shift) => false,
            _ => is_command,
        };
        // Ctrl+S is taken, so it is a panning button that takes these keys back from a scene.
        if self.is_keyboard_lent && self.is_panning && !is_command && self.set_off(event) {
            return Some(Action::Point);
        }
        if self.is_keyboard_lent && !is_ours {
            self.keyboard.press(event);
            return Some(Action::Point);
        }
        if self.modifiers.alt_key() {
            return None;
        }
        let angle = ARROW_DEGREES.to_radians();
        let turn = |axis: Vec3| {
            Action::Move(Move::Turn(Turn {
                trackball: Quat::from_axis_angle(axis, angle),
                turntable: angle * vec2(axis.y, axis.x),
            }))
        };
        Some(match event.logical_key.as_ref() {
            Key::Named(NamedKey::ArrowLeft) => turn(Vec3::NEG_Y),
            Key::Named(NamedKey::ArrowRight) => turn(Vec3::Y),
            Key::Named(NamedKey::ArrowUp) => turn(Vec3::NEG_X),
            Key::Named(NamedKey::ArrowDown) => turn(Vec3::X),
            Key::Character("+" | "=") => zoom(1.0),
            Key::Character("-") => zoom(-1.0),
            Key::Character("z" | "Z") if is_command && !self.modifiers.shift_key() => Action::Undo,
            Key::Character("z" | "Z" | "y" | "Y") if is_command => Action::Redo,
            _ if event.repeat => return None,
            Key::Character("s" | "S") if is_command => Action::Save,
            _ if is_command && !self.is_keyboard_lent => return None,
            Key::Character("r" | "R") => Action::ResetView,
            Key::Character("h" | "H") => Action::Hold,
            Key::Character(".") => Action::Step,
            Key::Named(NamedKey::Backspace) => Action::Restart,
            _ if !is_command && self.set_off(event) => Action::Point,
            Key::Character(digit) => Action::View(digit.parse::<usize>().ok()?.checked_sub(1)?),
            Key::Named(NamedKey::Space) => Action::Pause,
            Key::Named(NamedKey::Tab) => Action::ToggleOverlay,
            Key::Named(NamedKey::F12) => Action::Screenshot,
            Key::Named(NamedKey::F11) => Action::FullScreen,
            Key::Named(NamedKey::Escape) => Action::Quit,
            _ => return None,
        })
    }

    /// Says whether it is a key to travel by.
    fn set_off(&mut self, event: &KeyEvent) -> bool {
        self.travel.set(event.physical_key, true, Instant::now())
    }
}

fn zoom(notches: f32) -> Action {
    Action::Move(Move::Zoom(notches))
}

/// The turn of a drag. The pointer's places are from the bottom left.
fn drag(from: Vec2, to: Vec2, size: Vec2) -> Turn {
    // As fast as the middle of the trackball.
    let angles = 2.0 * (to - from) / size.min_element();
    Turn {
        trackball: Quat::from_rotation_arc(on_trackball(from, size), on_trackball(to, size)),
        turntable: vec2(angles.x, -angles.y),
    }
}

/// Gavin Bell's trackball: a sphere in the middle of the window, which runs out into a hyperbola
/// so that there is no edge to jump at.
fn on_trackball(pointer: Vec2, size: Vec2) -> Vec3 {
    let flat = (2.0 * pointer - size) / size.min_element();
    let squared = flat.length_squared();
    flat.extend(if squared <= 0.5 {
        (1.0 - squared).sqrt()
    } else {
        0.5 / squared.sqrt()
    })
    .normalize()
}

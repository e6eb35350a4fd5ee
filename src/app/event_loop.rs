//! The event loop, which opens one window and runs one activity in it.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowAttributes, WindowId};

use crate::live::Wake;

/// What the loop does after an event.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    /// Nothing more than it was going to.
    Wait,
    Draw,
    DrawAt(Instant),
    Quit,
}

/// What goes on in the window.
pub(super) trait Activity {
    fn draw(&mut self) -> Result<Next>;

    fn on_event(&mut self, event: &WindowEvent) -> Result<Next>;

    /// The user has asked to close the window.
    fn close(&mut self) -> Next {
        Next::Quit
    }

    /// Another thread has something for it.
    fn on_wake(&mut self) -> Result<Next> {
        Ok(Next::Wait)
    }
}

/// A connection to the window system.
pub struct Display(EventLoop<()>);

impl Display {
    /// Fails where there is no display.
    pub fn connect() -> Result<Self> {
        // winit's own message is mostly a path into its source.
        EventLoop::new().map(Self).map_err(|error| {
            let text = error.to_string();
            anyhow!(
                "there is no display ({})",
                text.rsplit(": ")
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('.')
            )
        })
    }

    /// The way for another thread to wake the loop.
    pub(super) fn waker(&self) -> Wake {
        let proxy = self.0.create_proxy();
        // The loop is gone only if the program is ending.
        Arc::new(move || proxy.send_event(()).unwrap_or_default())
    }

    /// Opens a window, and runs what `start` makes of it until that quits or fails.
    pub(super) fn run<A: Activity>(
        self,
        attributes: WindowAttributes,
        start: impl FnOnce(Arc<Window>) -> Result<A>,
    ) -> Result<()> {
        let mut handler = EventHandler {
            start: Some((attributes, start)),
            running: None,
            outcome: Ok(()),
        };
        let ran = self.0.run_app(&mut handler);
        handler
            .outcome
            .and(ran.context("the connection to the display broke"))
    }
}

impl HasDisplayHandle for Display {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}

struct EventHandler<A, Start> {
    start: Option<(WindowAttributes, Start)>,
    running: Option<(A, Arc<Window>)>,
    outcome: Result<()>,
}

impl<A: Activity, Start> EventHandler<A, Start> {
    fn step(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut A) -> Result<Next>) {
        let Some((activity, window)) = self.running.as_mut().filter(|_| !event_loop.exiting())
        else {
            return;
        };
        match step(activity) {
            Ok(Next::Wait) => {}
            Ok(Next::Draw) => window.request_redraw(),
            Ok(Next::DrawAt(time)) => event_loop.set_control_flow(ControlFlow::WaitUntil(time)),
            Ok(Next::Quit) => event_loop.exit(),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl<A: Activity, Start: FnOnce(Arc<Window>) -> Result<A>> ApplicationHandler
    for EventHandler<A, Start>
{
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((attributes, start)) = self.start.take() else {
            return;
        };
        let window = event_loop
            .create_window(attributes)
            .context("cannot open a window")
            .map(Arc::new);
        match window.and_then(|window| Ok((start(window.clone())?, window))) {
            Ok(running) => self.running.insert(running).1.request_redraw(),
            Err(error) => self.fail(event_loop, error),
        }
        // A call that came before there was a window would otherwise be lost.
        self.step(event_loop, A::on_wake);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.step(event_loop, |_| Ok(Next::Draw));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.step(event_loop, |activity| match event {
            WindowEvent::CloseRequested => Ok(activity.close()),
            WindowEvent::Destroyed => Ok(Next::Quit),
            WindowEvent::RedrawRequested => activity.draw(),
            event => activity.on_event(&event),
        });
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.step(event_loop, A::on_wake);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still there.
        self.running = None;
    }
}

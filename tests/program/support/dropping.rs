//! Dropping a file on a window, as a file manager does with the XDND protocol.

use std::path::Path;

use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{Window, until};

impl Window {
    pub fn drop_file(&self, path: &Path) {
        const VERSION: u32 = 5 << 24;
        let (connection, atom) = (&self.desktop.connection, |name| self.desktop.atom(name));
        let (source, root) = (
            connection.generate_id().unwrap(),
            connection.setup().roots[0].root,
        );
        connection
            .create_window(
                0,
                source,
                root,
                0,
                0,
                1,
                1,
                0,
                WindowClass::INPUT_ONLY,
                0,
                &Default::default(),
            )
            .unwrap();
        connection
            .set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME)
            .unwrap();
        let send = |name, data: [u32; 5]| {
            let message = ClientMessageEvent::new(32, self.id, atom(name), data);
            connection
                .send_event(false, self.id, EventMask::NO_EVENT, message)
                .unwrap()
                .check()
                .unwrap();
        };
        send("XdndEnter", [source, VERSION, atom("text/uri-list"), 0, 0]);
        send(
            "XdndPosition",
            [source, 0, 0, CURRENT_TIME, atom("XdndActionCopy")],
        );

        let asked = until(|| match connection.poll_for_event().unwrap()? {
            Event::SelectionRequest(request) => Some(request),
            _ => None,
        });
        let asked = asked.expect("the window asks what is being dragged");
        let list = format!("file://{}\r\n", path.display());
        connection
            .change_property8(
                PropMode::REPLACE,
                self.id,
                asked.property,
                asked.target,
                list.as_bytes(),
            )
            .unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: asked.time,
            requestor: asked.requestor,
            selection: asked.selection,
            target: asked.target,
            property: asked.property,
        };
        connection
            .send_event(false, self.id, EventMask::NO_EVENT, answer)
            .unwrap();
        send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
    }
}

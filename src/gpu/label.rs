//! Names, as Vulkan takes them.

use std::ffi::CString;
use std::sync::Arc;

/// The name of a stretch of commands, in timings, validation messages and RenderDoc.
#[derive(Clone)]
pub struct Label(pub(super) Arc<CString>);

impl Label {
    pub fn new(text: &str) -> Self {
        Self(Arc::new(c_string(text)))
    }

    pub fn as_str(&self) -> &str {
        self.0.to_str().unwrap_or_default()
    }
}

pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

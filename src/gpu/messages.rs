//! The validation layer's messages, grouped by id.

use std::ffi::{CStr, c_void};
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use super::Validation;

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// All the messages with one id.
#[derive(Clone, Debug)]
pub struct MessageGroup {
    pub severity: Severity,
    pub id: String,
    pub first_text: String,
    pub count: u64,
}

/// Hears the validation layer. The first message with each id is printed, and the rest counted.
pub struct MessageLog {
    pub validation: Validation,
    groups: Mutex<Vec<MessageGroup>>,
}

impl MessageLog {
    pub fn new(validation: Validation) -> Arc<Self> {
        Arc::new(Self {
            validation,
            groups: Mutex::default(),
        })
    }

    pub fn groups(&self) -> Vec<MessageGroup> {
        self.groups.lock().clone()
    }

    pub fn count(&self, severity: Severity) -> u64 {
        let groups = self.groups.lock();
        groups
            .iter()
            .filter(|group| group.severity == severity)
            .map(|group| group.count)
            .sum()
    }

    fn hear(&self, flags: vk::DebugUtilsMessageSeverityFlagsEXT, id: &str, text: &str) {
        type Flags = vk::DebugUtilsMessageSeverityFlagsEXT;
        // Writes are unchecked: `eprintln!` panics on a closed pipe, and this runs inside Vulkan.
        if id.ends_with("DEBUG-PRINTF") && flags.contains(Flags::INFO) {
            let _ = writeln!(io::stderr(), "printf: {}", printed_by_shader(text));
            return;
        }
        let severity = match flags {
            Flags::ERROR => Severity::Error,
            // This one is the layer telling of its own set-up, and is not about the program.
            Flags::WARNING if id != "WARNING-Setting-Limit-Adjusted" => Severity::Warning,
            _ => return,
        };
        let mut groups = self.groups.lock();
        match groups
            .iter_mut()
            .find(|group| group.id == id && group.severity == severity)
        {
            Some(group) => group.count += 1,
            None => {
                let _ = writeln!(io::stderr(), "validation {severity}: {id}\n{text}\n");
                let (id, first_text) = (id.to_owned(), text.to_owned());
                groups.push(MessageGroup {
                    severity,
                    id,
                    first_text,
                    count: 1,
                });
            }
        }
    }
}

/// The summary at the end of a run.
impl fmt::Display for MessageLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (errors, warnings) = (self.count(Severity::Error), self.count(Severity::Warning));
        write!(f, "validation: {errors} errors, {warnings} warnings")?;
        for MessageGroup {
            severity,
            id,
            count,
            ..
        } in self.groups()
        {
            write!(f, "\n{count:>8} × {severity} {id}")?;
        }
        Ok(())
    }
}

/// Drops the layer's own preface, which differs between its versions.
fn printed_by_shader(text: &str) -> &str {
    let after_old_preface = || text.split_once("| MessageID = ")?.1.split_once("| ");
    let parts = text.split_once("DebugPrintf:\n").or_else(after_old_preface);
    parts.map_or(text, |(_, printed)| printed).trim_end()
}

pub(super) fn messenger_info(log: &Arc<MessageLog>) -> vk::DebugUtilsMessengerCreateInfoEXT<'_> {
    type Severities = vk::DebugUtilsMessageSeverityFlagsEXT;
    type Types = vk::DebugUtilsMessageTypeFlagsEXT;
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severities::ERROR | Severities::WARNING | Severities::INFO)
        .message_type(Types::GENERAL | Types::VALIDATION | Types::PERFORMANCE)
        .pfn_user_callback(Some(callback))
        .user_data(Arc::as_ptr(log).cast_mut().cast())
}

unsafe extern "system" fn callback(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _types: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, whose strings are null or end in NUL, and `log` is the
    // pointer from `messenger_info`, which the instance keeps alive.
    let (log, id, text) = unsafe {
        let (log, data) = (&*log.cast::<MessageLog>(), &*data);
        (
            log,
            data.message_id_name_as_c_str(),
            data.message_as_c_str(),
        )
    };
    let [id, text] = [id, text].map(|part| part.map(CStr::to_string_lossy).unwrap_or_default());
    log.hear(severity, &id, &text);
    vk::FALSE
}

//! Barriers, worked out from what each command reads and writes.
//!
//! Between submissions every buffer and image rests in one access of its own, such as "sampled".
//! So a recording knows where each starts, whichever thread used it last. It tracks those that it
//! touches, and puts them back before it is submitted. No caller states a previous access.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::access::Access;
use super::buffer::Buffer;
use super::image::Image;
use super::journal::Journal;

const AT_REST: &str = ". It rests so until the next submission";

/// Whether a command needs what an image holds now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    Keep,
    /// The command replaces them all, so the GPU may throw them away. A new image needs this.
    Discard,
}

/// The latest access to each thing in one recording, and the barriers that the next command needs.
/// It keeps those things alive, and its lists are used again, so that a frame allocates nothing.
#[derive(Default)]
pub(super) struct Tracker {
    images: Vec<(Arc<Image>, Access)>,
    buffers: Vec<(Arc<Buffer>, Access)>,
    image_barriers: Vec<vk::ImageMemoryBarrier2<'static>>,
    buffer_barriers: Vec<vk::BufferMemoryBarrier2<'static>>,
    pub journal: Journal,
}

impl Tracker {
    /// The next command uses `image` as `next`.
    pub fn image(&mut self, image: &Arc<Image>, next: Access, contents: Contents) {
        let start = match image.rest {
            Access::Present => Access::Acquired,
            rest => rest,
        };
        let last = replace_access(&mut self.images, image, start, next);
        if !last.can_overlap(next) {
            let mut barrier = image_barrier(image, last, next);
            if contents == Contents::Discard {
                barrier.old_layout = vk::ImageLayout::UNDEFINED;
            }
            self.journal
                .add_reason(|| image_reason(image, last, next, &barrier));
            self.image_barriers.push(barrier);
        }
    }

    /// The next command uses `buffer` as `next`.
    pub fn buffer(&mut self, buffer: &Arc<Buffer>, next: Access) {
        let last = replace_access(&mut self.buffers, buffer, buffer.rest, next);
        if !last.can_overlap(next) {
            self.journal
                .add_reason(|| buffer_reason(buffer, last, next));
            self.buffer_barriers
                .push(buffer_barrier(buffer, last, next));
        }
    }

    /// A barrier for some mip levels alone. The caller must put them back as they were.
    pub fn levels(&mut self, image: &Image, levels: Range<u32>, last: Access, next: Access) {
        let mut barrier = image_barrier(image, last, next);
        barrier.subresource_range.base_mip_level = levels.start;
        barrier.subresource_range.level_count = levels.end - levels.start;
        self.journal.add_reason(|| {
            format!(
                "mip levels {levels:?} of {}",
                image_reason(image, last, next, &barrier)
            )
        });
        self.image_barriers.push(barrier);
    }

    /// Nothing more follows: everything goes back to rest.
    pub fn rest(&mut self) {
        for (image, last) in self.images.iter().filter(|(it, last)| *last != it.rest) {
            let barrier = image_barrier(image, *last, image.rest);
            self.journal
                .add_reason(|| image_reason(image, *last, image.rest, &barrier) + AT_REST);
            self.image_barriers.push(barrier);
        }
        for (buffer, last) in self.buffers.iter().filter(|(it, last)| *last != it.rest) {
            self.journal
                .add_reason(|| buffer_reason(buffer, *last, buffer.rest) + AT_REST);
            self.buffer_barriers
                .push(buffer_barrier(buffer, *last, buffer.rest));
        }
    }

    /// Records all that the next command needs as one barrier.
    ///
    /// # Safety
    /// `commands` must be recording, outside a pass.
    pub unsafe fn flush(&mut self, device: &ash::Device, commands: vk::CommandBuffer) {
        if self.image_barriers.is_empty() && self.buffer_barriers.is_empty() {
            return;
        }
        let dependency = vk::DependencyInfo::default()
            .image_memory_barriers(&self.image_barriers)
            .buffer_memory_barriers(&self.buffer_barriers);
        // SAFETY: the caller's promise, and this tracker holds all that the barriers name.
        unsafe { device.cmd_pipeline_barrier2(commands, &dependency) };
        self.journal.note_barrier();
        self.image_barriers.clear();
        self.buffer_barriers.clear();
    }

    /// Lets go of everything. The GPU must be done with it.
    pub fn clear(&mut self) {
        self.images.clear();
        self.buffers.clear();
        self.image_barriers.clear();
        self.buffer_barriers.clear();
    }
}

/// Notes `next` as the latest access to `object`, and gives the one before.
fn replace_access<T>(
    known: &mut Vec<(Arc<T>, Access)>,
    object: &Arc<T>,
    start: Access,
    next: Access,
) -> Access {
    match known.iter_mut().find(|(each, _)| Arc::ptr_eq(each, object)) {
        Some((_, last)) => std::mem::replace(last, next),
        None => {
            known.push((object.clone(), next));
            start
        }
    }
}

fn image_reason(
    image: &Image,
    last: Access,
    next: Access,
    barrier: &vk::ImageMemoryBarrier2,
) -> String {
    let layout = match (barrier.old_layout, barrier.new_layout) {
        (old, new) if old == new => String::new(),
        (vk::ImageLayout::UNDEFINED, new) => {
            format!(". Its contents go, and its layout is {new:?}")
        }
        (_, new) => format!(". Its layout becomes {new:?}"),
    };
    format!("`{}`: {}{layout}", image.name, last.reason_before(next))
}

fn buffer_reason(buffer: &Buffer, last: Access, next: Access) -> String {
    format!("`{}`: {}", buffer.name, last.reason_before(next))
}

fn image_barrier(image: &Image, last: Access, next: Access) -> vk::ImageMemoryBarrier2<'static> {
    vk::ImageMemoryBarrier2::default()
        .src_stage_mask(last.stages())
        .src_access_mask(last.flags())
        .old_layout(last.layout())
        .dst_stage_mask(next.stages())
        .dst_access_mask(next.flags())
        .new_layout(next.layout())
        .image(image.raw)
        .subresource_range(image.everything())
}

fn buffer_barrier(
    buffer: &Buffer,
    last: Access,
    next: Access,
) -> vk::BufferMemoryBarrier2<'static> {
    vk::BufferMemoryBarrier2::default()
        .src_stage_mask(last.stages())
        .src_access_mask(last.flags())
        .dst_stage_mask(next.stages())
        .dst_access_mask(next.flags())
        .buffer(buffer.handle.raw)
        .size(vk::WHOLE_SIZE)
}

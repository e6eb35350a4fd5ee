//! Copies and clears. Each says what it reads and writes, and the barriers follow from that.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::access::Access::{CopyDestination, CopySource};
use super::barrier::Contents;
use super::bindings::Resource;
use super::buffer::Buffer;
use super::commands::Recording;
use super::image::Image;
use super::pass::Rect;
use crate::texels::{Format, Shape};

impl Recording<'_> {
    /// Replaces the start of a uniform buffer. The bytes travel in the command buffer, so frames
    /// in flight need no buffer each.
    pub fn update_uniforms(&mut self, buffer: &Arc<Buffer>, bytes: &[u8]) {
        assert!(bytes.len() <= buffer.size && bytes.len().is_multiple_of(4));
        self.tracker().buffer(buffer, CopyDestination);
        let (device, raw) = self.ready();
        // SAFETY: the bytes fit, and the tracker holds the buffer.
        unsafe { device.cmd_update_buffer(raw, buffer.handle.raw, 0, bytes) };
        self.note("vkCmdUpdateBuffer", || {
            format!("{} bytes to `{}`", bytes.len(), buffer.name)
        });
    }

    /// Zeroes all of it.
    pub fn clear(&mut self, resource: &Resource) {
        match resource {
            Resource::Image(image) => self.clear_image(image),
            Resource::Buffer(buffer) => {
                self.tracker().buffer(buffer, CopyDestination);
                let (device, raw) = self.ready();
                // SAFETY: the tracker holds the buffer.
                unsafe { device.cmd_fill_buffer(raw, buffer.handle.raw, 0, vk::WHOLE_SIZE, 0) };
                self.note("vkCmdFillBuffer", || format!("zeroes `{}`", buffer.name));
            }
        }
    }

    /// Copies between two buffers, or two images of one size and format.
    pub fn copy(&mut self, from: &Resource, to: &Resource) {
        match (from, to) {
            (Resource::Buffer(from), Resource::Buffer(to)) => self.copy_buffer(from, to),
            (Resource::Image(from), Resource::Image(to)) => {
                assert_eq!(from.desc, to.desc);
                let region = vk::ImageCopy::default()
                    .src_subresource(from.level(0))
                    .dst_subresource(to.level(0))
                    .extent(to.extent(0));
                self.copy_region(from, to, region, Contents::Discard);
                self.make_mip_levels(to);
            }
            _ => unreachable!("an image's earlier contents are an image"),
        }
    }

    /// Copies as much as both buffers hold.
    pub fn copy_buffer(&mut self, from: &Arc<Buffer>, to: &Arc<Buffer>) {
        self.tracker().buffer(from, CopySource);
        self.tracker().buffer(to, CopyDestination);
        let region = vk::BufferCopy::default().size(from.size.min(to.size) as u64);
        let (device, raw) = self.ready();
        // SAFETY: the region lies within both buffers, which the tracker holds.
        unsafe { device.cmd_copy_buffer(raw, from.handle.raw, to.handle.raw, &[region]) };
        self.note("vkCmdCopyBuffer", || from_to(&from.name, &to.name));
    }

    /// Copies the bytes of `area` between pictures that have four bytes a texel.
    pub fn copy_picture(&mut self, from: &Arc<Image>, to: &Arc<Image>, area: Rect) {
        let Some(area) = area.within(from.size()).and_then(|it| it.within(to.size())) else {
            return;
        };
        let vk::Rect2D { offset, extent } = area.raw();
        let offset = vk::Offset3D::default().x(offset.x).y(offset.y);
        let region = vk::ImageCopy {
            src_subresource: from.level(0),
            src_offset: offset,
            dst_subresource: to.level(0),
            dst_offset: offset,
            extent: extent.into(),
        };
        self.copy_region(from, to, region, Contents::Keep);
    }

    /// Fills an image from a staging buffer.
    pub fn upload_image(&mut self, staging: &Arc<Buffer>, image: &Arc<Image>) {
        assert!(staging.size >= image.desc.byte_len());
        self.tracker().buffer(staging, CopySource);
        (self.tracker()).image(image, CopyDestination, Contents::Discard);
        let regions = [slices_of(image, 0..image.desc.size[2])];
        let (from, layout) = (staging.handle.raw, CopyDestination.layout());
        let (device, raw) = self.ready();
        // SAFETY: the buffer is large enough, and the tracker holds both.
        unsafe { device.cmd_copy_buffer_to_image(raw, from, image.raw, layout, &regions) };
        self.note("vkCmdCopyBufferToImage", || {
            from_to(&staging.name, &image.name)
        });
        self.make_mip_levels(image);
    }

    /// Copies slices of an image to a buffer, for the host to read.
    pub fn download_image(&mut self, image: &Arc<Image>, slices: Range<u32>, buffer: &Arc<Buffer>) {
        let bytes = image.desc.slice().byte_len() * slices.len();
        assert!(slices.end <= image.desc.size[2] && buffer.size >= bytes);
        self.tracker().image(image, CopySource, Contents::Keep);
        self.tracker().buffer(buffer, CopyDestination);
        let regions = [slices_of(image, slices)];
        let (to, layout) = (buffer.handle.raw, CopySource.layout());
        let (device, raw) = self.ready();
        // SAFETY: the slices exist and fit the buffer, and the tracker holds both.
        unsafe { device.cmd_copy_image_to_buffer(raw, image.raw, layout, to, &regions) };
        self.note("vkCmdCopyImageToBuffer", || {
            from_to(&image.name, &buffer.name)
        });
    }

    /// Fills each mip level after the first, if the image has any, by halving the one before it.
    pub fn make_mip_levels(&mut self, image: &Arc<Image>) {
        if image.mip_levels == 1 {
            return;
        }
        self.tracker().image(image, CopyDestination, Contents::Keep);
        self.ready();
        let corners = |level: u32| {
            let extent = image.extent(level);
            let [x, y, z] = [extent.width, extent.height, extent.depth].map(u32::cast_signed);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z }]
        };
        let (source, destination) = (CopySource.layout(), CopyDestination.layout());
        for level in 1..image.mip_levels {
            (self.tracker()).levels(image, level - 1..level, CopyDestination, CopySource);
            let region = vk::ImageBlit {
                src_subresource: image.level(level - 1),
                src_offsets: corners(level - 1),
                dst_subresource: image.level(level),
                dst_offsets: corners(level),
            };
            let (device, raw) = self.ready();
            // SAFETY: an image has mip levels only if its format can be filtered, and the two
            // levels are in these layouts.
            unsafe {
                device.cmd_blit_image(
                    raw,
                    image.raw,
                    source,
                    image.raw,
                    destination,
                    &[region],
                    vk::Filter::LINEAR,
                )
            }
            self.note("vkCmdBlitImage", || {
                format!("mip level {level} of `{}`, from the one before", image.name)
            });
        }
        (self.tracker()).levels(image, 0..image.mip_levels - 1, CopySource, CopyDestination);
        self.ready();
    }

    fn clear_image(&mut self, image: &Arc<Image>) {
        (self.tracker()).image(image, CopyDestination, Contents::Discard);
        let (layout, ranges) = (CopyDestination.layout(), [image.everything()]);
        let (device, raw) = self.ready();
        // SAFETY: the tracker holds the image, and has put it in this layout.
        let call = unsafe {
            if image.desc.format == Format::Depth {
                let zero = vk::ClearDepthStencilValue::default();
                device.cmd_clear_depth_stencil_image(raw, image.raw, layout, &zero, &ranges);
                "vkCmdClearDepthStencilImage"
            } else {
                let zero = vk::ClearColorValue::default();
                device.cmd_clear_color_image(raw, image.raw, layout, &zero, &ranges);
                "vkCmdClearColorImage"
            }
        };
        self.note(call, || format!("zeroes `{}`", image.name));
    }

    fn copy_region(
        &mut self,
        from: &Arc<Image>,
        to: &Arc<Image>,
        region: vk::ImageCopy,
        contents: Contents,
    ) {
        self.tracker().image(from, CopySource, Contents::Keep);
        self.tracker().image(to, CopyDestination, contents);
        let (source, destination) = (CopySource.layout(), CopyDestination.layout());
        let (device, raw) = self.ready();
        // SAFETY: callers keep the region within both images, whose texels are of one size.
        unsafe { device.cmd_copy_image(raw, from.raw, source, to.raw, destination, &[region]) };
        self.note("vkCmdCopyImage", || from_to(&from.name, &to.name));
    }
}

fn from_to(from: &str, to: &str) -> String {
    format!("`{from}` to `{to}`")
}

fn slices_of(image: &Image, slices: Range<u32>) -> vk::BufferImageCopy {
    let count = slices.end - slices.start;
    let (level, extent) = (image.level(0), image.extent(0));
    let region = vk::BufferImageCopy::default();
    match image.desc.shape {
        Shape::D2 | Shape::D3 => region
            .image_subresource(level)
            .image_offset(vk::Offset3D::default().z(slices.start.cast_signed()))
            .image_extent(extent.depth(count)),
        Shape::Cube => region
            .image_subresource(level.base_array_layer(slices.start).layer_count(count))
            .image_extent(extent),
    }
}

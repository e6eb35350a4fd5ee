//! Copies between buffers and images, each with the barriers around it.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::image::everything;
use super::{Access, Buffer, Image, Recording, Rect};
use crate::texels::Shape;

impl Recording<'_> {
    /// Fills a new geometry buffer from a staging buffer of the same size.
    pub fn upload_geometry(&mut self, staging: &Arc<Buffer>, buffer: &Arc<Buffer>) {
        let region = vk::BufferCopy::default().size(staging.size.min(buffer.size) as u64);
        let (from, to) = (self.hold(staging).handle.raw, self.hold(buffer).handle.raw);
        // SAFETY: the region lies within both buffers, which are held.
        unsafe {
            self.device()
                .cmd_copy_buffer(self.raw(), from, to, &[region])
        };
        self.buffer_barrier(buffer, Access::CopyDestination, Access::Geometry);
    }

    /// Replaces the start of a uniform buffer. The bytes travel in the command buffer, so frames
    /// in flight need no buffer each.
    pub fn update_uniforms(&mut self, buffer: &Arc<Buffer>, bytes: &[u8]) {
        assert!(bytes.len() <= buffer.size && bytes.len().is_multiple_of(4));
        self.buffer_barrier(buffer, Access::Uniforms, Access::CopyDestination);
        // SAFETY: the bytes fit, and the barrier holds the buffer.
        unsafe {
            self.device()
                .cmd_update_buffer(self.raw(), buffer.handle.raw, 0, bytes)
        };
        self.buffer_barrier(buffer, Access::CopyDestination, Access::Uniforms);
    }

    /// Fills a new image from a staging buffer, and leaves it ready to sample.
    pub fn upload_image(&mut self, staging: &Arc<Buffer>, image: &Arc<Image>) {
        assert!(staging.size >= image.desc.byte_len());
        self.discard(image, Access::Nothing, Access::CopyDestination);
        let (from, region) = (
            self.hold(staging).handle.raw,
            slices_of(image, 0..image.desc.size[2]),
        );
        // SAFETY: the buffer is large enough, and both are held.
        unsafe {
            self.device().cmd_copy_buffer_to_image(
                self.raw(),
                from,
                image.raw,
                Access::CopyDestination.layout(),
                &[region],
            )
        };
        for level in 1..image.mip_levels {
            self.transition_level(
                image,
                level - 1,
                Access::CopyDestination,
                Access::CopySource,
            );
            self.shrink_into(image, level);
            self.transition_level(image, level - 1, Access::CopySource, Access::Sampled);
        }
        self.transition_level(
            image,
            image.mip_levels - 1,
            Access::CopyDestination,
            Access::Sampled,
        );
    }

    /// Copies slices of an image in the state `CopySource` to a buffer, for the host to read.
    pub fn download_image(&mut self, image: &Arc<Image>, slices: Range<u32>, buffer: &Arc<Buffer>) {
        assert!(
            slices.end <= image.desc.size[2]
                && buffer.size >= image.desc.slice().byte_len() * slices.len()
        );
        let (from, region) = (self.hold(image).raw, slices_of(image, slices));
        // SAFETY: the slices exist and fit the buffer, which the barrier below holds.
        unsafe {
            self.device().cmd_copy_image_to_buffer(
                self.raw(),
                from,
                Access::CopySource.layout(),
                buffer.handle.raw,
                &[region],
            )
        };
        self.buffer_barrier(buffer, Access::CopyDestination, Access::HostRead);
    }

    /// Zeroes a new image, so that texels which a shader skips are the same on every device.
    pub fn clear_for_compute(&mut self, image: &Arc<Image>) {
        self.discard(image, Access::Nothing, Access::CopyDestination);
        let (layout, range) = (
            Access::CopyDestination.layout(),
            everything(image.desc.format),
        );
        // SAFETY: the barrier holds the image and has put it in this layout.
        unsafe {
            self.device().cmd_clear_color_image(
                self.raw(),
                image.raw,
                layout,
                &Default::default(),
                &[range],
            )
        };
        self.transition(image, Access::CopyDestination, Access::ComputeStorage);
    }

    /// Copies the bytes of `area` between pictures in the states `CopySource` and `CopyDestination`.
    pub fn copy_picture(&mut self, from: &Arc<Image>, to: &Arc<Image>, area: Rect) {
        let Some(area) = area
            .within(from.size())
            .and_then(|area| area.within(to.size()))
        else {
            return;
        };
        let vk::Rect2D { offset, extent } = area.raw();
        let offset = vk::Offset3D {
            x: offset.x,
            y: offset.y,
            z: 0,
        };
        let region = vk::ImageCopy {
            src_subresource: level_of(0),
            src_offset: offset,
            dst_subresource: level_of(0),
            dst_offset: offset,
            extent: extent.into(),
        };
        let (from, to) = (self.hold(from).raw, self.hold(to).raw);
        // SAFETY: the area lies within both pictures, which are held and have four bytes a texel.
        unsafe {
            self.device().cmd_copy_image(
                self.raw(),
                from,
                Access::CopySource.layout(),
                to,
                Access::CopyDestination.layout(),
                &[region],
            );
        }
    }

    /// Fills a mip level by halving the one before it.
    fn shrink_into(&mut self, image: &Image, level: u32) {
        let corners = |level: u32| {
            let [x, y] = image
                .size()
                .map(|side| (side >> level).max(1).cast_signed());
            [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }]
        };
        let region = vk::ImageBlit {
            src_subresource: level_of(level - 1),
            src_offsets: corners(level - 1),
            dst_subresource: level_of(level),
            dst_offsets: corners(level),
        };
        let (source, destination) = (
            Access::CopySource.layout(),
            Access::CopyDestination.layout(),
        );
        // SAFETY: an image has mip levels only if its format can be filtered, and the caller has
        // put the two levels in these layouts.
        unsafe {
            self.device().cmd_blit_image(
                self.raw(),
                image.raw,
                source,
                image.raw,
                destination,
                &[region],
                vk::Filter::LINEAR,
            )
        }
    }
}

fn level_of(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(1)
}

/// A volume's slices lie along z, and a cube's are layers.
fn slices_of(image: &Image, slices: Range<u32>) -> vk::BufferImageCopy {
    let ([width, height], count) = (image.size(), slices.end - slices.start);
    let region = vk::BufferImageCopy::default();
    match image.desc.shape {
        Shape::D2 | Shape::D3 => region
            .image_subresource(level_of(0))
            .image_offset(vk::Offset3D {
                x: 0,
                y: 0,
                z: slices.start.cast_signed(),
            })
            .image_extent(vk::Extent3D {
                width,
                height,
                depth: count,
            }),
        Shape::Cube => region
            .image_subresource(
                level_of(0)
                    .base_array_layer(slices.start)
                    .layer_count(count),
            )
            .image_extent(vk::Extent3D {
                width,
                height,
                depth: 1,
            }),
    }
}

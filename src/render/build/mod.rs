//! From a scene to its GPU objects. An edit makes again only what it changes.

mod bakes;
mod builder;
mod cache;
mod details;
mod disk;
mod groups;
mod jitter;
mod keeping;
mod meshes;
mod pieces;
mod pipelines;
mod plan;
mod request;
mod statistics;
mod uploads;

pub use builder::Builder;
pub use details::{Detail, Details};
pub use meshes::{instances_of, mesh_of, place, upload};
pub use pipelines::spec_of;
pub use plan::PictureSpec;
pub use request::{BuildRequest, Cancelled};
pub use statistics::pipeline_statistics;

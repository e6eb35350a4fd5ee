//! Triangle meshes, made on the CPU.
//!
//! A mesh comes from a [`Primitive`], from a file through [`import`], or from a density field
//! through [`contour`].
//!
//! ```
//! let obj = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
//! let model = vkmarble_mesh::import("square.obj".as_ref(), &|_| Ok(obj.to_vec()))?;
//! assert_eq!((model.mesh.triangles.len(), model.is_closed), (2, false));
//! assert!(model.mesh.subdivided().triangles.len() > 1000);
//! # Ok::<(), anyhow::Error>(())
//! ```
//!
//! ```
//! use vkmarble_mesh::contour::{Field, Settings, contour};
//!
//! // Solid everywhere, so the surface is the volume's walls.
//! let field = Field { size: [8; 3], channels: 1, values: &[-1.0; 512] };
//! let settings = Settings { tolerance: vec![0.1], keep_floating: None };
//! let mesh = contour(&field, &settings, &|| false)?.mesh;
//! assert_eq!(mesh.vertices.len(), mesh.triangles.len() / 2 + 2); // Closed, with no handles.
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod contour;
mod edges;
mod flow;
mod import;
mod instances;
mod mesh;
mod primitive;
mod split;
mod srgb;
mod subdivide;
mod treatment;
mod uv;
pub mod write;

pub use import::{MODEL_EXTENSIONS, Model, Placement, import};
pub use instances::Instance;
pub use mesh::{MAX_TRIANGLES, Mesh, Part, Vertex};
pub use primitive::{Cube, Grid, Primitive, Sphere, Torus};
pub use split::Split;
pub use srgb::{linear_to_srgb, srgb_to_linear};
pub use treatment::Treatment;
pub use uv::UvFault;

//! Reading the `[mesh.NAME]` and `[instances.NAME]` tables.

use indexmap::IndexMap;
use toml::Spanned;
use vkmarble_glsl::Diagnostic;

use super::reading::Reading;
use crate::mesh::{Primitive, contour};
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{ContourEntry, Document, InstancesEntry, MeshEntry, Numbers};
use crate::scene::{Image, Instances, MeshRecipe, Scene};
use crate::texels::Shape;

pub fn load(
    entry: &Spanned<MeshEntry>,
    images: &IndexMap<String, Image>,
    reading: &mut Reading,
) -> Loaded<MeshRecipe> {
    let MeshEntry {
        torus,
        sphere,
        cube,
        grid,
        screen,
        file,
        contour,
    } = entry.get_ref();
    let document = reading.document;
    let kinds = [
        torus.is_some(),
        sphere.is_some(),
        cube.is_some(),
        grid.is_some(),
        screen.is_some(),
        file.is_some(),
        contour.is_some(),
    ];
    let is_one = kinds.into_iter().filter(|&is_given| is_given).count() == 1;
    let (primitive, place) = match (torus, sphere, cube, grid, screen, file, contour) {
        (Some(torus), ..) if is_one => (Primitive::Torus(*torus.get_ref()), document.place(torus)),
        (_, Some(sphere), ..) if is_one => {
            (Primitive::Sphere(*sphere.get_ref()), document.place(sphere))
        }
        (_, _, Some(cube), ..) if is_one => {
            (Primitive::Cube(*cube.get_ref()), document.place(cube))
        }
        (_, _, _, Some(grid), ..) if is_one => {
            (Primitive::Grid(*grid.get_ref()), document.place(grid))
        }
        (.., Some(screen), _, _) if is_one => match screen.get_ref() {
            toml::Value::Boolean(true) => (Primitive::Screen, document.place(screen)),
            toml::Value::Table(keys) if keys.is_empty() => {
                (Primitive::Screen, document.place(screen))
            }
            _ => {
                return refuse(
                    &document.place(screen),
                    "a screen has no settings: write `screen = {}`",
                );
            }
        },
        (.., Some(file), _) if is_one => {
            return reading.named_model(file).map(MeshRecipe::File);
        }
        (.., Some(contour)) if is_one => {
            return load_contour(contour, images, document);
        }
        _ => {
            let message = "a mesh needs exactly one of `torus`, `sphere`, `cube`, `grid`, `screen`, `file` and `contour`";
            return refuse(&document.place(entry), message);
        }
    };
    primitive
        .check()
        .map_err(|error| Diagnostic::error(&place, error.to_string()))?;
    Ok(MeshRecipe::Primitive(primitive))
}

fn load_contour(
    spanned: &Spanned<ContourEntry>,
    images: &IndexMap<String, Image>,
    document: &Document,
) -> Loaded<MeshRecipe> {
    let (entry, place) = (spanned.get_ref(), document.place(spanned));
    let (name, image) = document.find("image", &entry.image, images)?;
    if image.desc.shape != Shape::D3 || !image.desc.format.is_float() {
        return refuse(
            &place,
            format!(
                "a contour needs a 3D image of floats, such as `r32f` or `rg16f`, and `{name}` is not one"
            ),
        );
    }
    let tolerance = match &entry.tolerance {
        None => vec![0.0],
        Some(Numbers::One(tolerance)) => vec![*tolerance],
        Some(Numbers::Each(tolerances)) => tolerances.clone(),
    };
    let settings = contour::Settings {
        tolerance,
        keep_floating: entry.keep_floating,
    };
    settings
        .check()
        .or_else(|error| refuse(&place, error.to_string()))?;
    Ok(MeshRecipe::Contour {
        image: name,
        settings,
    })
}

pub fn load_instances(
    spanned: &Spanned<InstancesEntry>,
    scene: &Scene,
    document: &Document,
) -> Loaded<Instances> {
    let entry = spanned.get_ref();
    let (name, image) = document.find("image", &entry.image, &scene.images)?;
    if image.desc.format.channels() != 4 || !image.desc.format.is_float() {
        return refuse(
            &document.place(&entry.image),
            format!("instances need an `rgba32f` or `rgba16f` image, and `{name}` is not one"),
        );
    }
    if entry.meshes.is_empty() {
        return refuse(
            &document.place(spanned),
            "`meshes` needs the name of at least one mesh",
        );
    }
    let meshes = entry
        .meshes
        .iter()
        .map(|mesh| Ok(document.find("mesh", mesh, &scene.meshes)?.0));
    Ok(Instances {
        image: name,
        meshes: meshes.collect::<Loaded<_>>()?,
    })
}

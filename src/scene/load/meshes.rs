//! Reading the `[mesh.NAME]` and `[instances.NAME]` tables.

use indexmap::IndexMap;
use vkmarble_glsl::{Diagnostic, Place};

use super::reading::Reading;
use crate::mesh::{Primitive, contour};
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{ContourEntry, Document, InstancesEntry, MeshEntry, Numbers};
use crate::scene::spanned::Spanned;
use crate::scene::{Image, Instances, MeshRecipe, Scene, Up};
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
        up,
    } = entry.get_ref();
    let document = reading.document;
    if let (Some(up), None) = (up, file) {
        return refuse(&document.place(up), "`up` is for a mesh with a `file`");
    }
    let screen = screen
        .as_ref()
        .map(|it| check_screen(it, document))
        .transpose()?;
    let primitives = [
        (torus.as_ref()).map(|it| (Primitive::Torus(*it.get_ref()), document.place(it))),
        (sphere.as_ref()).map(|it| (Primitive::Sphere(*it.get_ref()), document.place(it))),
        (cube.as_ref()).map(|it| (Primitive::Cube(*it.get_ref()), document.place(it))),
        (grid.as_ref()).map(|it| (Primitive::Grid(*it.get_ref()), document.place(it))),
        screen.map(|place| (Primitive::Screen, place)),
    ];
    let mut primitives = primitives.into_iter().flatten();
    let (primitive, place) = match (primitives.next(), primitives.next(), file, contour) {
        (Some(only), None, None, None) => only,
        (None, _, Some(file), None) => {
            let up = up.as_ref().map_or(Up::Y, |up| *up.get_ref());
            return reading.named_model(file, up).map(MeshRecipe::File);
        }
        (None, _, None, Some(contour)) => return load_contour(contour, images, document),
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

/// Gives its place.
fn check_screen(screen: &Spanned<toml::Value>, document: &Document) -> Loaded<Place> {
    let place = document.place(screen);
    match screen.get_ref() {
        toml::Value::Boolean(true) => Ok(place),
        toml::Value::Table(keys) if keys.is_empty() => Ok(place),
        _ => refuse(&place, "a screen has no settings: write `screen = {}`"),
    }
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

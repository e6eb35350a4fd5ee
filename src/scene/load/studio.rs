//! Adding the library's `studio.toml` to a scene that shows a material.

use std::path::Path;

use indexmap::IndexMap;
use vkmarble_glsl::{Diagnostic, Files, MaterialFunction, Place};

use super::reading::Reading;
use super::{draws, images, meshes, views};
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{Document, Manifest};
use crate::scene::preset::IMAGES;
use crate::scene::views::OWN_VIEW;
use crate::scene::{Blend, Draw, STUDIO_VIEW, Scene, Source, View};

/// In the library.
const MANIFEST: &str = "studio/studio.toml";

/// The image that [`Source::environment`] replaces.
const ENVIRONMENT: &str = "studio_environment";

pub fn add(own: &Manifest, scene: &mut Scene, reading: &mut Reading) -> Loaded<()> {
    let first_view = scene.views.keys().next();
    let is_guest = |draw: &&Draw| {
        draw.material() == MaterialFunction::BesideMain
            && first_view.is_none_or(|view| draw.is_in(view))
    };
    let guests = Vec::from_iter(scene.draws.iter().filter(is_guest).cloned());
    scene.offers_studio = !guests.is_empty() && !own.has_draw_for(STUDIO_VIEW);
    if scene.offers_studio {
        // Its table only moves the studio's camera.
        scene.views.shift_remove(STUDIO_VIEW);
    }
    let is_borrowed = reading.source.fragment.is_some();
    let has_guests = scene.offers_studio
        && (reading.source.studio || (!is_borrowed && sets_other_parameters(own, scene)));
    if !has_guests && !scene.draws.iter().any(|draw| draw.is_in_studio) {
        if reading.source.environment.is_some() {
            let message = "--environment does nothing, since the studio lights no draw here";
            (scene.warnings).push(Diagnostic::warning(&reading.document.start(), message));
        }
        return Ok(());
    }

    let source = Source {
        manifest: reading.files.library(MANIFEST),
        ..Source::folder(Path::new(""))
    };
    let own_document = reading.document;
    // With the line to blame, unless it is from the command line or the window.
    let chosen = reading.source.environment.clone().map(|path| (path, None));
    let environment = chosen.or_else(|| {
        let written = own.environment.as_ref()?;
        let path = reading.source.base().join(written.get_ref());
        Some((path, Some(own_document.place(written))))
    });
    let document = Document::read(&source.manifest, reading.files)?;
    let mut manifest = document.parse()?;
    let own_files = reading.files;
    let announce = |path: &Path| own_files.announce(path);
    let reading = &mut Reading {
        caches: reading.caches,
        costs: reading.costs,
        files: &own_files.beside(MANIFEST, &announce),
        source: &source,
        document: &document,
    };
    let replaced = environment.and_then(|it| Some((it, manifest.image.shift_remove(ENVIRONMENT)?)));
    let mut images = images::load(&manifest.image, reading)?;
    if let Some(((path, place), entry)) = replaced {
        let image = images::environment(&path, document.place(&entry), reading);
        let image = image.map_err(|message| Diagnostic {
            place,
            ..Diagnostic::unplaced(message)
        })?;
        images.insert(ENVIRONMENT.into(), image);
    }
    for (name, image) in images {
        let place = image.place.clone();
        insert_new(&mut scene.images, name, image, &place)?;
    }
    for (name, entry) in &manifest.mesh {
        let mesh = meshes::load(entry, &scene.images, reading)?;
        insert_new(
            &mut scene.meshes,
            name.clone(),
            mesh,
            &document.place(entry),
        )?;
    }

    let mut view = match manifest.view.get(STUDIO_VIEW) {
        Some(entry) => views::load(entry, &scene.images, &document)?,
        None => View::default(),
    };
    if let Some(entry) = own.view.get(STUDIO_VIEW) {
        view = views::load_over(view, entry, &scene.images, own_document)?;
    }
    if has_guests {
        add_view_for_guests(scene, view);
        for guest in &guests {
            let draw = draws::in_studio(guest, scene, reading)?;
            scene.draws.push(draw);
        }
    } else if scene.views.is_empty() || scene.views.contains_key(STUDIO_VIEW) {
        scene.views.insert(STUDIO_VIEW.into(), view);
    }
    add_draws(&manifest, scene, reading)
}

/// Whether the file has a value that is not for the scene's own shaders, and so may be the studio's.
fn sets_other_parameters(own: &Manifest, scene: &Scene) -> bool {
    let is_own = |name: &String| {
        let mut members = scene.shaders().flat_map(|it| it.interface.parameters());
        members.any(|member| member.name == *name)
    };
    let mut names = own
        .preset
        .values()
        .chain([&own.values])
        .flat_map(IndexMap::keys);
    names.any(|name| name != IMAGES && !is_own(name))
}

fn insert_new<T>(
    known: &mut IndexMap<String, T>,
    name: String,
    item: T,
    place: &Place,
) -> Loaded<()> {
    if known.contains_key(&name) {
        let message = format!("the scene has a `{name}` too, and the studio needs that name");
        return refuse(place, message);
    }
    known.insert(name, item);
    Ok(())
}

/// The new view has what the first one draws into images, and of its picture only the materials.
fn add_view_for_guests(scene: &mut Scene, view: View) {
    if scene.views.is_empty() {
        scene.views.insert(OWN_VIEW.into(), View::default());
    }
    let own = Vec::from_iter(scene.views.keys().cloned());
    for draw in &mut scene.draws {
        let is_kept = !draw.into.is_empty() || draw.is_in_studio;
        let views = draw.views.get_or_insert_with(|| own.clone());
        if is_kept && views.contains(&own[0]) {
            views.push(STUDIO_VIEW.into());
        }
    }
    scene.views.insert(STUDIO_VIEW.into(), view);
}

/// The studio shows wherever a draw that it lights does. Its floor and walls go behind what is blended.
fn add_draws(manifest: &Manifest, scene: &mut Scene, reading: &mut Reading) -> Loaded<()> {
    let lit = Vec::from_iter(scene.draws.iter().filter(|draw| draw.is_in_studio));
    let each_views = lit.iter().map(|draw| draw.views.clone());
    let views = Option::<Vec<_>>::from_iter(each_views).map(|lists| lists.concat());
    let is_screen = |(name, _): &(String, _)| scene.meshes[name].is_screen();
    let is_solid = |draw: &&&Draw| draw.count > 1 || !draw.meshes.iter().all(is_screen);
    let solids = Vec::from_iter(lit.iter().filter(is_solid));
    if let ([flat, ..], []) = (&lit[..], &solids[..]) {
        let message = "the studio needs a solid to show a material on: \
                       put `sphere = {}` or `torus = {}` in place of this draw's `screen = {}`";
        return refuse(&flat.place, message);
    }
    let mut added = Vec::new();
    for entry in &manifest.draw {
        if entry.get_ref().for_materials {
            for subject in &solids {
                added.push(draws::for_material(entry, subject, scene, reading)?);
            }
        } else {
            added.push(Draw {
                views: views.clone(),
                is_exported: false,
                ..draws::load_named(entry, scene, reading)?
            });
        }
    }
    added.extend(draws::of_images(manifest, scene, reading)?);
    let first = scene
        .draws
        .iter()
        .take_while(|it| it.blend == Blend::Opaque)
        .count();
    for (at, mut draw) in (first..).zip(added) {
        if scene.draws.iter().any(|other| other.name == draw.name) {
            draw.name = format!("{} {}", draw.name, scene.draws.len() + 1);
        }
        scene.draws.insert(at, draw);
    }
    Ok(())
}

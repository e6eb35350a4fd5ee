//! Where a glTF's scene puts each of its meshes, and in what pose.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use draco_gltf::{Import, JsonRef};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::json::{index, indices, items, numbers};
use super::numbers::Numbers;
use super::pose::Pose;
use crate::import::parts;

/// Each takes about 100 bytes, and a small file can ask for any number.
const MAX_PLACEMENTS: usize = 2_000_000;

/// Copies of a mesh in one pose.
#[derive(Clone)]
pub struct Copies {
    pub pose: Pose,
    pub places: Vec<Place>,
}

/// Where one node puts a mesh: once, or for each of its instances.
#[derive(Clone)]
pub struct Place {
    /// The node's name, or else the mesh's.
    pub name: Rc<str>,
    pub node: usize,
    pub transforms: Vec<DAffine3>,
}

/// The placements of each mesh.
pub fn placements(file: &Import) -> Result<Vec<Vec<Copies>>> {
    let root = file.document().as_json();
    let nodes: Vec<JsonRef> = items(root.at("nodes")).collect();
    let mesh_weights = items(root.at("meshes")).map(|mesh| weights(mesh.at("weights")));
    let mesh_weights = mesh_weights.collect::<Result<Vec<_>>>().context("a mesh")?;
    let name_of = |item: JsonRef| item.at("name").as_str().map(parts::name);
    let mesh_name = |mesh: usize| name_of(root.at("meshes").at(mesh)).unwrap_or_default();
    if nodes.is_empty() {
        let alone = |(mesh, weights)| {
            let pose = Pose {
                weights,
                joints: None,
            };
            let places = vec![Place {
                name: mesh_name(mesh),
                node: mesh,
                transforms: vec![DAffine3::IDENTITY],
            }];
            vec![Copies { pose, places }]
        };
        return Ok(mesh_weights.into_iter().enumerate().map(alone).collect());
    }
    let Tree { worlds, shown } = Tree::of(root, &nodes)?;
    let skins = items(root.at("skins")).map(|skin| joints(file, skin, &worlds));
    let skins = skins.collect::<Result<Vec<_>>>().context("a skin")?;

    let (mut placements, mut count) = (vec![Vec::<Copies>::new(); mesh_weights.len()], 0);
    for number in shown {
        let node = nodes[number];
        let mut place = || {
            let mesh = index(node.at("mesh"), "mesh", mesh_weights.len())?;
            let skin = node
                .get("skin")
                .map(|skin| index(skin, "skin", skins.len()));
            let own_weights = node.get("weights").map(weights).transpose()?;
            let pose = Pose {
                weights: own_weights.unwrap_or_else(|| mesh_weights[mesh].clone()),
                joints: skin.transpose()?.map(|skin| skins[skin].clone()),
            };
            let copies = instances(file, node, MAX_PLACEMENTS - count)?;
            count += copies.len();
            let transforms = copies.into_iter().map(|copy| worlds[number] * copy);
            let place = Place {
                name: name_of(node)
                    .filter(|name| !name.is_empty())
                    .unwrap_or_else(|| mesh_name(mesh)),
                node: number,
                transforms: transforms.collect(),
            };
            match placements[mesh].last_mut() {
                Some(last) if last.pose.is_shared_with(&pose) => last.places.push(place),
                _ => placements[mesh].push(Copies {
                    pose,
                    places: vec![place],
                }),
            }
            anyhow::Ok(())
        };
        place().with_context(|| format!("node {number}"))?;
    }
    Ok(placements)
}

struct Tree {
    /// For each node, its transform to the world.
    worlds: Vec<DAffine3>,
    /// The visible nodes of the default scene that have a mesh.
    shown: Vec<usize>,
}

impl Tree {
    fn of(root: JsonRef, nodes: &[JsonRef]) -> Result<Self> {
        let children = |node: usize| indices(nodes[node].at("children"), "node", nodes.len());
        let parents = parents(nodes.len(), children)?;
        let orphans = || (0..nodes.len()).filter(|&node| parents[node].is_none());

        let scenes: Vec<JsonRef> = items(root.at("scenes")).collect();
        let mut roots = match (root.get("scene"), scenes.first()) {
            (_, None) => orphans().collect(),
            (None, Some(first)) => indices(first.at("nodes"), "node", nodes.len())?,
            (Some(default), _) => {
                let scene = scenes[index(default, "scene", scenes.len())?];
                indices(scene.at("nodes"), "node", nodes.len())?
            }
        };
        // Some exporters list children among the roots. Parents come first, so they claim them.
        roots.sort_by_key(|&node| parents[node].is_some());
        // A joint moves its skin even if it is hidden, or outside the scene.
        let outside = orphans().map(|node| (node, DAffine3::IDENTITY, false));
        let inside = roots
            .iter()
            .rev()
            .map(|&node| (node, DAffine3::IDENTITY, true));
        let mut pending: Vec<_> = outside.chain(inside).collect();

        let (mut worlds, mut shown) = (vec![None; nodes.len()], Vec::new());
        while let Some((number, above, is_above_shown)) = pending.pop() {
            if worlds[number].is_some() {
                continue;
            }
            let node = nodes[number];
            let visibility = node.at("extensions").at("KHR_node_visibility");
            let is_shown = is_above_shown && visibility.at("visible").as_bool() != Some(false);
            let world = above * transform(node).with_context(|| format!("node {number}"))?;
            worlds[number] = Some(world);
            if is_shown && node.get("mesh").is_some() {
                shown.push(number);
            }
            for child in children(number)?.into_iter().rev() {
                pending.push((child, world, is_shown));
            }
        }
        let worlds = worlds.into_iter().map(Option::unwrap_or_default).collect();
        Ok(Self { worlds, shown })
    }
}

/// The weights that are not zero, with the indices of their morph targets.
fn weights(list: JsonRef) -> Result<Rc<[(usize, f64)]>> {
    let weights: Option<Vec<f64>> = items(list).map(JsonRef::as_f64).collect();
    let weights = weights.context("its weights are not numbers")?.into_iter();
    Ok(weights
        .enumerate()
        .filter(|&(_, weight)| weight != 0.0)
        .collect())
}

/// For each joint of a skin, the transform from the mesh to the world.
fn joints(file: &Import, skin: JsonRef, worlds: &[DAffine3]) -> Result<Rc<[DAffine3]>> {
    let nodes = indices(skin.at("joints"), "node", worlds.len())?;
    let mut joints: Vec<DAffine3> = nodes.into_iter().map(|node| worlds[node]).collect();
    if let Some(accessor) = skin.at("inverseBindMatrices").as_u64() {
        let matrices = Numbers::read(file, accessor as usize, 16)?;
        for (index, joint) in joints.iter_mut().enumerate().take(matrices.count()) {
            *joint *= DAffine3::from_mat4(DMat4::from_cols_array(&matrices.get(index)));
        }
    }
    Ok(joints.into())
}

/// Each node's parent, if the nodes form trees.
fn parents(
    count: usize,
    children: impl Fn(usize) -> Result<Vec<usize>>,
) -> Result<Vec<Option<usize>>> {
    let (mut parents, mut parent_counts) = (vec![None; count], vec![0usize; count]);
    let mut shared = None;
    for parent in 0..count {
        for child in children(parent)? {
            if parents[child]
                .replace(parent)
                .is_some_and(|other| other != parent)
            {
                shared = Some(child);
            }
            parent_counts[child] += 1;
        }
    }
    // Taking away nodes that have no parent left leaves only cycles, and what hangs from them.
    let mut free: Vec<usize> = (0..count)
        .filter(|&node| parent_counts[node] == 0)
        .collect();
    while let Some(node) = free.pop() {
        for child in children(node)? {
            parent_counts[child] -= 1;
            free.extend((parent_counts[child] == 0).then_some(child));
        }
    }
    if let Some(node) = parent_counts.iter().position(|&left| left > 0) {
        bail!("its nodes form a cycle, at or above node {node}");
    }
    if let Some(node) = shared {
        bail!("node {node} has two parents, which glTF does not allow");
    }
    Ok(parents)
}

fn transform(node: JsonRef) -> Result<DAffine3> {
    if let Some(columns) = numbers(node, "matrix")? {
        return Ok(DAffine3::from_mat4(DMat4::from_cols_array(&columns)));
    }
    Ok(compose(
        numbers(node, "translation")?.map(DVec3::from),
        numbers(node, "rotation")?.map(DVec4::from),
        numbers(node, "scale")?.map(DVec3::from),
    ))
}

fn compose(translation: Option<DVec3>, rotation: Option<DVec4>, scale: Option<DVec3>) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.unwrap_or(DVec3::ONE),
        DQuat::from_vec4(rotation.and_then(DVec4::try_normalize).unwrap_or(DVec4::W)),
        translation.unwrap_or_default(),
    )
}

/// The copies of `EXT_mesh_gpu_instancing`, or else one.
fn instances(file: &Import, node: JsonRef, room: usize) -> Result<Vec<DAffine3>> {
    let attributes = node
        .at("extensions")
        .at("EXT_mesh_gpu_instancing")
        .at("attributes");
    let read = |name: &str, width: usize| {
        let accessor = attributes.at(name).as_u64();
        accessor
            .map(|accessor| Numbers::read(file, accessor as usize, width))
            .transpose()
    };
    let lists = [
        read("TRANSLATION", 3)?,
        read("ROTATION", 4)?,
        read("SCALE", 3)?,
    ];
    let count = lists
        .iter()
        .flatten()
        .map(Numbers::count)
        .min()
        .unwrap_or(1);
    ensure!(
        count <= room,
        "it places more than the limit of {MAX_PLACEMENTS} meshes"
    );
    let [translations, rotations, scales] = &lists;
    let copy = |index| {
        compose(
            translations.as_ref().map(|list| list.get(index).into()),
            rotations.as_ref().map(|list| list.get(index).into()),
            scales.as_ref().map(|list| list.get(index).into()),
        )
    };
    Ok((0..count).map(copy).collect())
}

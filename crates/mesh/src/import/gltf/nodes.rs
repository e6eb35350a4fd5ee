//! Where a glTF's scene puts each of its meshes.

use anyhow::{Context, Result, bail, ensure};
use draco_gltf::{Import, JsonRef};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::json::{index, indices, items, numbers};
use super::numbers::Numbers;

/// Each takes about 100 bytes, and a small file can ask for any number.
const MAX_PLACEMENTS: usize = 2_000_000;

/// For each mesh, the transform of each of its copies.
pub fn placements(file: &Import) -> Result<Vec<Vec<DAffine3>>> {
    let root = file.document().as_json();
    let nodes: Vec<JsonRef> = items(root.at("nodes")).collect();
    let mesh_count = items(root.at("meshes")).count();
    if nodes.is_empty() {
        return Ok(vec![vec![DAffine3::IDENTITY]; mesh_count]);
    }
    let children = |node: usize| indices(nodes[node].at("children"), "node", nodes.len());
    let parents = parents(nodes.len(), children)?;

    let scenes: Vec<JsonRef> = items(root.at("scenes")).collect();
    let mut roots = match (root.get("scene"), scenes.first()) {
        (_, None) => (0..nodes.len())
            .filter(|&node| parents[node].is_none())
            .collect(),
        (None, Some(first)) => indices(first.at("nodes"), "node", nodes.len())?,
        (Some(default), _) => {
            let scene = scenes[index(default, "scene", scenes.len())?];
            indices(scene.at("nodes"), "node", nodes.len())?
        }
    };
    // Some exporters list children among the roots. Parents come first, so they claim them.
    roots.sort_by_key(|&node| parents[node].is_some());

    let (mut worlds, mut shown) = (vec![None; nodes.len()], Vec::new());
    let mut pending: Vec<_> = roots
        .iter()
        .rev()
        .map(|&node| (node, DAffine3::IDENTITY))
        .collect();
    while let Some((number, above)) = pending.pop() {
        let node = nodes[number];
        let is_visible = node
            .at("extensions")
            .at("KHR_node_visibility")
            .at("visible");
        if worlds[number].is_some() || is_visible.as_bool() == Some(false) {
            continue;
        }
        let transform = above * transform(node).with_context(|| format!("node {number}"))?;
        worlds[number] = Some(transform);
        shown.extend(node.get("mesh").map(|mesh| (number, mesh, transform)));
        pending.extend(
            children(number)?
                .iter()
                .rev()
                .map(|&child| (child, transform)),
        );
    }
    let poses = items(root.at("skins"))
        .map(|skin| pose(file, skin, &worlds))
        .collect::<Result<Vec<_>>>()
        .context("a skin")?;
    let (mut placements, mut count) = (vec![Vec::new(); mesh_count], 0);
    for (number, mesh, own) in shown {
        let mut place = || {
            let skin = nodes[number]
                .get("skin")
                .map(|skin| index(skin, "skin", poses.len()))
                .transpose()?;
            let transform = skin.and_then(|skin| poses[skin]).unwrap_or(own);
            let copies = instances(file, nodes[number], MAX_PLACEMENTS - count)?;
            count += copies.len();
            placements[index(mesh, "mesh", mesh_count)?]
                .extend(copies.into_iter().map(|copy| transform * copy));
            anyhow::Ok(())
        };
        place().with_context(|| format!("node {number}"))?;
    }
    Ok(placements)
}

/// A skinned mesh goes where its joints are, whatever its own node says. It follows the first here.
fn pose(file: &Import, skin: JsonRef, worlds: &[Option<DAffine3>]) -> Result<Option<DAffine3>> {
    let joint = items(skin.at("joints"))
        .next()
        .map(|joint| index(joint, "node", worlds.len()))
        .transpose()?;
    let accessor = skin.at("inverseBindMatrices").as_u64();
    let matrices = accessor
        .map(|accessor| Numbers::read(file, accessor as usize, 16))
        .transpose()?;
    let unbinding = matrices
        .filter(|matrices| matrices.count() > 0)
        .map_or(DMat4::IDENTITY, |matrices| {
            DMat4::from_cols_array(&matrices.get(0))
        });
    Ok(joint
        .and_then(|joint| worlds[joint])
        .map(|world| world * DAffine3::from_mat4(unbinding)))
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

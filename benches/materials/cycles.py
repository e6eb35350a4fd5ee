"""Bakes a marble's colour, roughness and normal maps with Cycles: blender -b -P cycles.py -- SIZE FOLDER.

Its nodes do about the work of carrara.frag: three fractal noises, of 2, 3 and 3 octaves, bend six sets of veins.
"""

import sys
from pathlib import Path

import bpy
from bpy.types import NodeSocket, NodeTree

GENERATIONS = 6


def node(tree: NodeTree, kind: str, inputs: dict[int | str, object], output: int | str = 0, **settings: object) -> NodeSocket:
    made = tree.nodes.new("ShaderNode" + kind)
    for name, value in settings.items():
        setattr(made, name, value)
    for key, value in inputs.items():
        if isinstance(value, NodeSocket):
            tree.links.new(value, made.inputs[key])
        else:
            made.inputs[key].default_value = value
    return made.outputs[output]


def marble(tree: NodeTree) -> None:
    def math(operation: str, *values: object) -> NodeSocket:
        return node(tree, "Math", dict(enumerate(values)), operation=operation)

    def noise(scale: float, octaves: int) -> NodeSocket:
        return node(tree, "TexNoise", {"Vector": position, "Scale": scale, "Detail": octaves - 1}, "Color")

    def dot(vector: NodeSocket, axis: tuple[float, float, float]) -> NodeSocket:
        return node(tree, "VectorMath", {0: vector, 1: axis}, "Value", operation="DOT_PRODUCT")

    position = node(tree, "TexCoord", {}, "Object")
    broad, ragged, grain = noise(0.42, 2), noise(1.9, 3), noise(19, 3)
    depth = dot(grain, (0.1, 0, 0))
    for generation in range(GENERATIONS):
        axis = (0.8 - 0.2 * generation, 0.36, 0.2 * generation - 0.48)
        along = math("ADD", dot(position, axis), math("ADD", dot(broad, axis[::-1]), dot(ragged, (0.2, 0.1, 0.1))))
        distance = math("PINGPONG", along, 0.55 * 0.65**generation)
        depth = math("ADD", depth, math("EXPONENT", math("MULTIPLY", distance, -80 * 1.4**generation)))
    surface = tree.nodes["Principled BSDF"]
    color = node(tree, "MixRGB", {0: depth, 1: (0.86, 0.86, 0.85, 1), 2: (0.07, 0.08, 0.1, 1)})
    tree.links.new(color, surface.inputs["Base Color"])
    tree.links.new(math("MULTIPLY_ADD", depth, 0.05, 0.1), surface.inputs["Roughness"])
    tree.links.new(node(tree, "Bump", {"Height": depth, "Distance": 0.0002}), surface.inputs["Normal"])


def main() -> None:
    size, folder = sys.argv[sys.argv.index("--") + 1 :]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_torus_add(major_radius=0.7, minor_radius=0.3, major_segments=128, minor_segments=64)
    bpy.ops.object.shade_smooth()
    material = bpy.data.materials.new("marble")
    material.use_nodes = True
    bpy.context.object.data.materials.append(material)
    marble(material.node_tree)

    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    target = material.node_tree.nodes.new("ShaderNodeTexImage")
    material.node_tree.nodes.active = target
    for kind in ("DIFFUSE", "ROUGHNESS", "NORMAL"):
        target.image = bpy.data.images.new(kind, int(size), int(size), is_data=kind != "DIFFUSE")
        bpy.ops.object.bake(type=kind, pass_filter={"COLOR"})
        target.image.filepath_raw = str(Path(folder).resolve() / f"{kind.lower()}.png")
        target.image.save()


main()

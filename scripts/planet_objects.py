#!/usr/bin/env python3
"""Writes the planet's plants and rocks to shaders/planet/objects/.

A level draws thousands of them, so each is a few closed solids of a few triangles. Those in near/
are for walking among: their crowns are loose triangles, which walk/plant.frag cuts into leaves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, hypot, sin, sqrt, tau
from pathlib import Path
from random import Random

Point = tuple[float, float, float]
Triangle = tuple[int, int, int]

FOLDER = Path(__file__).resolve().parent.parent / "shaders" / "planet" / "objects"


@dataclass(frozen=True)
class Solid:
    """Triangles that run anticlockwise when seen from outside."""

    points: list[Point]
    triangles: list[Triangle]


def ring(sides: int, radius: float, y: float, *, turn: float = 0, x: float = 0) -> list[Point]:
    """A level polygon around (x, y, 0), turned by `turn` of one side."""
    angles = (tau * (side + turn) / sides for side in range(sides))
    return [(x + radius * cos(angle), y, -radius * sin(angle)) for angle in angles]


def loft(*layers: Sequence[Point]) -> Solid:
    """Skins rings of equal length from the bottom up. The first and the last may be one point."""
    points: list[Point] = []
    rows: list[list[int]] = []
    sides = max(len(layer) for layer in layers)
    for layer in layers:
        rows.append([len(points) + side % len(layer) for side in range(sides + 1)])
        points += layer

    triangles: list[Triangle] = []
    for below, above in pairwise(rows):
        for (a, b), (c, d) in zip(pairwise(below), pairwise(above), strict=True):
            triangles += [(a, b, c), (b, d, c)]
    bottom, top = rows[0], rows[-1]
    triangles += [(bottom[0], b, a) for a, b in pairwise(bottom[1:-1])]
    triangles += [(top[0], a, b) for a, b in pairwise(top[1:-1])]
    return Solid(points, [triangle for triangle in triangles if len(set(triangle)) == 3])


def cone(sides: int, radius: float, foot: float, tip: float, *, turn: float = 0) -> Solid:
    return loft(ring(sides, radius, foot, turn=turn), [(0, tip, 0)])


def frond(angle: float) -> Solid:
    """A palm's leaf: a flat tetrahedron that arches out from the top of the trunk."""

    def at(out: float, y: float, aside: float = 0) -> Point:
        return (out * cos(angle) - aside * sin(angle), y, -out * sin(angle) - aside * cos(angle))

    return loft([at(0.42, 1.72, -0.2), at(0.85, 1.42), at(0.42, 1.72, 0.2)], [at(0, 1.7)])


def arm(side: float, elbow: float, top: float) -> Solid:
    """A cactus's arm, which leaves the stem sideways and then rises."""
    return loft(
        [(0, elbow - 0.25, 0)],
        ring(3, 0.15, elbow, x=0.45 * side, turn=0.25),
        ring(3, 0.12, top, x=0.45 * side, turn=0.25),
    )


OBJECTS: dict[str, list[Solid]] = {
    "conifer": [
        cone(3, 0.11, 0, 1.2),
        cone(5, 0.58, 0.3, 1.45),
        cone(5, 0.42, 0.95, 2, turn=0.5),
    ],
    "broadleaf": [
        cone(3, 0.14, 0, 1.3),
        loft(ring(5, 0.6, 0.62), ring(5, 0.66, 1.25, turn=0.5), [(0, 1.68, 0)]),
    ],
    "palm": [cone(3, 0.12, 0, 1.75), *(frond(tau * leaf / 6) for leaf in range(6))],
    "acacia": [
        cone(3, 0.11, 0, 1.1),
        loft([(0, 0.68, 0)], ring(6, 0.85, 0.92), ring(6, 0.5, 1.14, turn=0.5)),
    ],
    "cactus": [
        loft(ring(4, 0.17, 0), ring(4, 0.2, 1.8), [(0, 2, 0)]),
        arm(1, 0.8, 1.45),
        arm(-1, 1.05, 1.65),
    ],
    "bush": [loft(ring(5, 0.8, 0), ring(5, 0.75, 0.6, turn=0.5), [(0.1, 1, 0)])],
    "rock": [
        loft(
            [(0.95, 0, 0.1), (0.1, 0, -0.7), (-0.95, 0, -0.2), (-0.2, 0, 0.7)],
            [(0.55, 0.6, -0.3), (-0.4, 0.9, -0.35), (-0.6, 0.7, 0.3), (0.45, 0.55, 0.45)],
        )
    ],
}


BARK: Point = (0, 0, 0)
SOLID: Point = (1, 1, 1)
SPRAY: list[Point] = [(1, 0, 0), (0, 1, 0), (1, 1, 0)]


@dataclass(frozen=True)
class Part:
    """A piece of a near object, with a normal and a colour for each point."""

    solid: Solid
    normals: list[Point]
    marks: list[Point]


def plus(start: Point, step: Point, times: float = 1) -> Point:
    return (start[0] + times * step[0], start[1] + times * step[1], start[2] + times * step[2])


def unit(vector: Point) -> Point:
    return plus((0, 0, 0), vector, 1 / hypot(*vector))


def cross(a: Point, b: Point) -> Point:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def any_way(random: Random) -> Point:
    return unit((random.gauss(0, 1), random.gauss(0, 1), random.gauss(0, 1)))


def around(angle: float, out: float, y: float) -> Point:
    return (out * cos(angle), y, -out * sin(angle))


def limb(sides: int, mark: Point, *joints: tuple[Point, float]) -> Part:
    """A tube through points that each have a radius. It ends in a tip at the last."""
    rings: list[list[Point]] = []
    normals: list[Point] = []
    for index, (centre, radius) in enumerate(joints[:-1]):
        axis = unit(plus(joints[index + 1][0], joints[max(index - 1, 0)][0], -1))
        first = unit(cross(axis, (0.01, 0, 1)))
        angles = (tau * side / sides for side in range(sides))
        spokes = [plus(plus((0, 0, 0), first, cos(a)), cross(axis, first), sin(a)) for a in angles]
        rings.append([plus(centre, spoke, radius) for spoke in spokes])
        normals += spokes
    solid = loft(*rings, [joints[-1][0]])
    return Part(solid, [*normals, (0, 1, 0)], [mark] * len(solid.points))


def spray(corners: list[Point], heart: Point) -> Part:
    """A triangle of leaves. It is lit as part of a ball around `heart`."""
    normals = [unit(plus(corner, heart, -1)) for corner in corners]
    return Part(Solid(corners, [(0, 1, 2)]), normals, SPRAY)


def clump(random: Random, heart: Point, radii: Point, count: int, size: float) -> list[Part]:
    """Sprays that cover an ellipsoid, each somewhat askew."""
    parts = []
    for index in range(count):
        y = 1 - 1.8 * (index + 0.5) / count
        way = around(2.4 * index, sqrt(1 - y * y), y)
        offset: Point = (way[0] * radii[0], way[1] * radii[1], way[2] * radii[2])
        centre = plus(heart, offset, random.uniform(0.65, 1))
        normal = unit(plus(way, any_way(random), 0.9))
        first = unit(cross(normal, any_way(random)))
        spokes = [
            plus(plus(centre, first, size * cos(a)), cross(normal, first), size * sin(a))
            for a in (0, tau / 3, -tau / 3)
        ]
        parts.append(spray(spokes, plus(heart, (-heart[0], -0.3, -heart[2]), 0.5)))
    return parts


def forked_tree(fork: float, boughs: Sequence[Point], radii: Point, size: float) -> list[Part]:
    """A trunk that forks at that height, with a clump at the end of each bough."""
    random = Random(3)
    top: Point = (0.02, fork, 0)
    parts = [limb(5, BARK, ((0, 0, 0), 0.075), ((0, 0.16, 0), 0.048), (top, 0.04), (boughs[0], 0))]
    parts += [limb(3, BARK, (plus(top, (0, -0.06, 0)), 0.033), (end, 0)) for end in boughs[1:]]
    return parts + [part for end in boughs for part in clump(random, end, radii, 20, size)]


def near_conifer() -> list[Part]:
    random = Random(1)
    parts = [limb(5, BARK, ((0, 0, 0), 0.06), ((0, 0.2, 0), 0.04), ((0, 1.95, 0), 0))]
    count = 90
    for index in range(count):
        up = index / count
        y, angle = 0.52 + 1.5 * up, 2.4 * index
        out = (0.56 * (1 - up) + 0.07) * random.uniform(0.8, 1.1)
        droop = 0.16 + 0.3 * out
        tips = [around(angle + side, out, y - droop * random.uniform(0.7, 1.3)) for side in (-0.5, 0.5)]
        parts.append(spray([*tips, (0, y, 0)], (0, y - 0.6, 0)))
    return parts


def near_palm() -> list[Part]:
    top: Point = (0, 1.65, 0)
    parts = [limb(5, BARK, ((0.1, 0, 0), 0.06), ((0.08, 0.6, 0), 0.04), (top, 0.03), ((0, 1.75, 0), 0))]
    for index in range(16):
        angle, lift = 2.4 * index, 0.3 - 0.03 * index
        sides = [around(angle + side, 0.45, 1.65 + lift) for side in (-0.24, 0.24)]
        tip = around(angle, 0.88, 1.4 + 1.3 * lift)
        parts += [spray([*sides, end], (0, 1.1, 0)) for end in (top, tip)]
    return parts


def near_cactus() -> list[Part]:
    def rising(x: float, top: float, radius: float) -> list[tuple[Point, float]]:
        return [((x, top - 0.12, 0), radius), ((x, top - 0.03, 0), 0.65 * radius), ((x, top, 0), 0)]

    def arm_of(x: float, elbow: float, top: float) -> Part:
        bend = [((0, elbow, 0), 0.07), ((0.75 * x, elbow + 0.02, 0), 0.08), ((x, elbow + 0.16, 0), 0.085)]
        return limb(6, SOLID, *bend, *rising(x, top, 0.085))

    stem = limb(8, SOLID, ((0, 0, 0), 0.11), *rising(0, 2, 0.125))
    return [stem, arm_of(0.36, 0.75, 1.45), arm_of(-0.36, 1, 1.65)]


def facet(a: Point, b: Point, c: Point) -> Part:
    """A flat face of a rock."""
    normal = unit(cross(plus(b, a, -1), plus(c, a, -1)))
    return Part(Solid([a, b, c], [(0, 1, 2)]), [normal] * 3, [SOLID] * 3)


def near_rock() -> list[Part]:
    random = Random(4)
    layers = [(0.85, 0), (1, 0.3), (0.85, 0.62), (0.45, 0.86)]
    rings = [
        [plus((x, y, 0.75 * z), any_way(random), 0.16) for x, y, z in ring(7, *layer, turn=0.5 * index)]
        for index, layer in enumerate(layers)
    ]
    solid = loft(*rings, [(0.1, 0.92, 0)])
    faces = ([solid.points[index] for index in triangle] for triangle in solid.triangles)
    return [facet(*face) for face in faces]


NEAR_OBJECTS: dict[str, list[Part]] = {
    "conifer": near_conifer(),
    "broadleaf": forked_tree(
        0.6,
        [(0, 1.35, 0), *(around(tau * n / 5, 0.38, 0.92 + 0.14 * (n % 2)) for n in range(5))],
        (0.29, 0.26, 0.29),
        0.25,
    ),
    "palm": near_palm(),
    "acacia": forked_tree(
        0.42,
        [(0, 1.05, 0), *(around(tau * n / 4, 0.5, 0.95) for n in range(4))],
        (0.34, 0.07, 0.34),
        0.19,
    ),
    "cactus": near_cactus(),
    "bush": clump(Random(2), (0, 0.4, 0), (0.62, 0.45, 0.62), 36, 0.45),
    "rock": near_rock(),
}

HEADER = "# Written by scripts/planet_objects.py."


def numbers(*points: Point) -> str:
    # Adding 0.0 turns -0.0 into 0.0.
    return " ".join(f"{round(c, 3) + 0.0:g}" for point in points for c in point)


def near_obj_text(parts: Sequence[Part]) -> str:
    lines = [HEADER]
    first = 1
    for part in parts:
        lines += [f"v {numbers(*pair)}" for pair in zip(part.solid.points, part.marks, strict=True)]
        lines += [f"vn {numbers(normal)}" for normal in part.normals]
        lines += ["f " + " ".join(f"{first + i}//{first + i}" for i in t) for t in part.solid.triangles]
        first += len(part.normals)
    return "\n".join(lines) + "\n"


def obj_text(solids: Sequence[Solid]) -> str:
    lines = [HEADER]
    first = 1
    for solid in solids:
        lines += [f"v {numbers(point)}" for point in solid.points]
        lines += ["f " + " ".join(str(first + i) for i in t) for t in solid.triangles]
        first += len(solid.points)
    return "\n".join(lines) + "\n"


def main() -> None:
    for name, solids in OBJECTS.items():
        (FOLDER / f"{name}.obj").write_text(obj_text(solids), encoding="ascii")
    for name, parts in NEAR_OBJECTS.items():
        (FOLDER / "near" / f"{name}.obj").write_text(near_obj_text(parts), encoding="ascii")


if __name__ == "__main__":
    main()

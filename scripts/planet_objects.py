#!/usr/bin/env python3
"""Writes the planet's plants and rocks to shaders/planet/objects/.

A level draws thousands of them, so each is a few closed solids of a few triangles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, sin, tau
from pathlib import Path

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


def obj_text(solids: Sequence[Solid]) -> str:
    lines = ["# Written by scripts/planet_objects.py."]
    first = 1
    for solid in solids:
        # Adding 0.0 turns -0.0 into 0.0.
        lines += ["v " + " ".join(f"{round(c, 3) + 0.0:g}" for c in p) for p in solid.points]
        lines += ["f " + " ".join(str(first + i) for i in t) for t in solid.triangles]
        first += len(solid.points)
    return "\n".join(lines) + "\n"


def main() -> None:
    for name, solids in OBJECTS.items():
        (FOLDER / f"{name}.obj").write_text(obj_text(solids), encoding="ascii")


if __name__ == "__main__":
    main()

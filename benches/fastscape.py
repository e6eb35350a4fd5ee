"""The peer in `cargo bench --bench planet -- erosion`: fastscapelib wears the same heights.

Its arguments are files of square float32 images: the unworn heights and our worn ones, in cells,
and 1 where there is sea or a lake. It runs the usual model: routing through depressions, stream
power, and an uplift that keeps the land's volume. A landscape is drained once 95% of its land runs
downhill, in float32, to that water or the edge. It prints the seconds and the steps that the best
of several erodibilities takes to get there or to give up, the part of the land that then drains,
and that part of ours.
"""

import sys
from dataclasses import dataclass
from itertools import product
from math import hypot, isqrt
from time import perf_counter

import fastscapelib as fs
import numpy as np
from numpy.typing import NDArray

Heights = NDArray[np.float64]
Mask = NDArray[np.bool_]

DRAINED = 0.95
ERODIBILITIES = (3.0, 1.0, 0.3)
MOST_STEPS = 40


@dataclass(frozen=True, order=True)
class Run:
    shortfall: float
    seconds: float
    steps: int
    drained: float


def read(path: str) -> Heights:
    texels = np.fromfile(path, np.float32).astype(np.float64)
    return texels.reshape(isqrt(texels.size), -1)


def drained_part(heights: Heights, is_outlet: Mask) -> float:
    """The part of the other texels from which steepest descent ends at an outlet."""
    side = len(heights)
    own = np.arange(heights.size).reshape(heights.shape)
    below, steepest = own.copy(), np.zeros(heights.shape)
    for y, x in product((-1, 0, 1), repeat=2):
        slope = (heights - np.roll(heights, (-y, -x), (0, 1))) / max(hypot(x, y), 1)
        is_steeper = (slope > steepest) & ~is_outlet
        steepest[is_steeper], below[is_steeper] = slope[is_steeper], own[is_steeper] + y * side + x
    ends = below.ravel()
    for _ in range(heights.size.bit_length()):
        ends = ends[ends]
    return float(is_outlet.ravel()[ends][~is_outlet.ravel()].mean())


def wear(unworn: Heights, is_outlet: Mask, erodibility: float) -> Run:
    grid = fs.RasterGrid(list(unworn.shape), [1.0, 1.0], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
    graph.base_levels = list(np.flatnonzero(is_outlet))
    eroder = fs.SPLEroder(graph, erodibility, 0.45, 1.0, 1e-5)
    uplift = np.where(is_outlet, 0, unworn - unworn[~is_outlet].min())
    uplift /= uplift.sum()
    heights, area, seconds = unworn.copy(), np.empty_like(unworn), 0.0
    for step in range(1, MOST_STEPS + 1):
        start = perf_counter()
        graph.update_routes(heights)
        graph.accumulate(area, 1.0)
        worn_away = eroder.erode(heights, area, 1.0)
        heights -= worn_away
        seconds += perf_counter() - start
        drained = drained_part(heights.astype(np.float32).astype(np.float64), is_outlet)
        if drained >= DRAINED:
            break
        heights += uplift * worn_away.sum()
    return Run(max(DRAINED - drained, 0), seconds, step, drained)


def main() -> None:
    unworn, worn, is_still = (read(path) for path in sys.argv[1:])
    is_outlet = np.pad(is_still[1:-1, 1:-1] > 0, 1, constant_values=True)
    best = min(wear(unworn, is_outlet, erodibility) for erodibility in ERODIBILITIES)
    print(best.seconds, best.steps, best.drained, drained_part(worn, is_outlet))


if __name__ == "__main__":
    main()

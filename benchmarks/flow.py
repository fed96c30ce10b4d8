"""The collision and streaming kernel beside lbmpy's fastest in-place D3Q19 kernel."""

from collections.abc import Callable, Iterator
from functools import partial

import numba
import numpy as np
import pystencils
from lbmpy import LBMConfig, LBMOptimisation, LBStencil, Method, Stencil, create_lb_function
from lbmpy.advanced_streaming import Timestep
from lbmpy.enums import SubgridScaleModel
from threadpoolctl import threadpool_limits

from benchmarks.timing import Row, timed
from sensillum.flow.collision import eddy_factor, stream_and_collide
from sensillum.flow.lattice import Lattice

GRIDS = ((200, 40, 20), (480, 96, 48))
UPDATES = 2e8
PATTERNS = ("aa", "esotwist", "esopull")

Grid = tuple[int, int, int]
Step = Callable[[], object]


def rows() -> Iterator[Row]:
    for grid in GRIDS:
        ours_by_threads = {}
        for threads in (1, 2):
            peers = [
                _lbmpy(grid, threads, pattern, turbulent)
                for turbulent in (False, True)
                for pattern in PATTERNS
            ]
            with threadpool_limits(threads):
                numba.set_num_threads(threads)
                # Taking turns evens out the machine's drift.
                contenders = [_ours(grid), *peers]
                ours, *theirs = np.min(
                    [[_time(steps, grid) for steps in contenders] for _ in range(5)], axis=0
                )
            ours_by_threads[threads] = ours
            task = f"Flow kernel, {' × '.join(map(str, grid))}, {threads} thread(s)"
            rate = f"{UPDATES / ours / 1e6:.0f} million cells/s"
            yield Row(task, ours, "lbmpy, fastest", min(theirs), 1, rate)
            yield Row(task, ours, "lbmpy, Smagorinsky", min(theirs[len(PATTERNS) :]), None, rate)
        yield Row(task, ours_by_threads[2], "one thread", ours_by_threads[1], 1.7, "")


def _time(steps: list[Step], grid: Grid) -> float:
    repeats = round(UPDATES / np.prod(grid) / 2)
    return (
        timed(lambda: [step() for step in steps * repeats])[0]
        * UPDATES
        / (2 * repeats * np.prod(grid))
    )


def _ours(grid: Grid) -> list[Step]:
    lattice = Lattice(*grid)
    given = (
        lattice.zeros(19 * lattice.spacing),
        np.full(lattice.strides[1], 0.51, np.float32),
        eddy_factor(0.1),
    )
    return [partial(stream_and_collide(lattice, parity), *given) for parity in (0, 1)]


def _lbmpy(grid: Grid, threads: int, pattern: str, turbulent: bool) -> list[Step]:
    """Return its cheapest collision, or that with density and eddy viscosity as ours has."""
    populations = np.zeros((*(count + 2 for count in grid), 19), np.float32, order="F")
    field = pystencils.Field.create_from_numpy_array("f", populations, index_dimensions=1)
    config = pystencils.CreateKernelConfig(
        default_dtype="float32", target=pystencils.Target.CurrentCPU
    )
    config.cpu.openmp.enable, config.cpu.openmp.num_threads = threads > 1, threads
    config.cpu.vectorize.enable = config.cpu.vectorize.assume_inner_stride_one = True
    methods = (
        LBMConfig(
            LBStencil(Stencil.D3Q19),
            Method.SRT,
            relaxation_rate=1.9,
            compressible=turbulent,
            subgrid_scale_model=(SubgridScaleModel.SMAGORINSKY, 0.1) if turbulent else None,
            streaming_pattern=pattern,
            timestep=parity,
        )
        for parity in (Timestep.EVEN, Timestep.ODD)
    )
    tuning = LBMOptimisation(symbolic_field=field, cse_global=True)
    return [
        partial(
            create_lb_function(lbm_config=method, lbm_optimisation=tuning, config=config),
            f=populations,
        )
        for method in methods
    ]

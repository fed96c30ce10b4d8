"""The flow past the hemi-cylinder and its odour, advanced frame by frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensillum._utils.arrays import Floats, Singles
from sensillum._utils.errors import InputError
from sensillum._utils.seeding import stream
from sensillum._utils.threads import one_blas_thread
from sensillum.flow.boundaries import Boundaries
from sensillum.flow.case import SPONGE_LENGTH, Case
from sensillum.flow.fluid import Fluid
from sensillum.flow.inlet import Turbulence
from sensillum.flow.lattice import Lattice
from sensillum.flow.transport import SINKS, Scalar
from sensillum.flow.walls import friction_speed, reichardt, wall_law

SOURCE_WIDTH_CELLS = 0.6
SPONGE_RELAXATION = 0.1
STARTING_NOISE = 0.05


class Simulation:
    """A coarse large-eddy simulation. Its numbers do not depend on numba's thread count.

    The source releases a unit of odour per unit time, so concentrations are in units of
    release rate / (U H²).

    Examples
    --------
    >>> simulation = Simulation(Case(grid=(48, 16, 8)))
    >>> simulation.advance()
    >>> simulation.odour.shape
    (8, 16, 48)
    """

    def __init__(self, case: Case) -> None:
        if not isinstance(case, Case):
            raise InputError(f"Simulation takes a Case, such as Case(), not {case!r:.60}.")
        self.case, self.frame, self.largest_courant = case, 0, 0.0
        self.x, self.y, self.z = ((np.arange(count) + 0.5) * case.cell for count in case.grid)
        floor = np.sqrt(np.maximum(case.obstacle_radius**2 - (self.x - case.obstacle_x) ** 2, 0))
        lattice, solid_rows = Lattice(*case.grid), (self.z[:, None] < floor).sum(axis=0)
        self.solid = lattice.solid(solid_rows)
        friction = friction_speed(self.z / case.cell, case.speed, case.viscosity)
        self.wall_law = law = wall_law(friction, case.viscosity)
        into_sponge = np.maximum(1 + (self.x - case.extent[0]) / SPONGE_LENGTH, 0)
        viscosity = case.viscosity + SPONGE_RELAXATION / 3 * into_sponge**2
        boundaries = Boundaries(floor="slip" if law.drag else "no slip")

        def wind(height: Floats) -> Floats:
            return friction * reichardt(height / case.cell * friction / case.viscosity)

        drag = law if law.drag else None
        self._fluid = Fluid(
            lattice, solid_rows, viscosity, case.smagorinsky, boundaries, drag, wind(self.z)
        )
        self._scalar = Scalar(lattice, self.solid, law)

        rng = stream(case.seed, "flow", "start")
        self._turbulence = Turbulence(self.y, self.z, case.odour_interval * case.step_time, rng)
        self._mean_inflow = self._fluid.inflow.copy()
        self._mean_inflow[0] = self._fluid.inflow[0] = np.repeat(wind(self.z), lattice.ny)
        self._gusts = case.inlet_noise * self._mean_inflow[0]
        velocity = STARTING_NOISE * case.speed * rng.standard_normal((3, *self.solid.shape))
        velocity[0] += wind((self.z[:, None, None] - floor).clip(0))
        self._fluid.start(velocity)

        z, y, x = (
            ((axis - at) / case.cell) ** 2
            for axis, at in zip((self.z, self.y, self.x), case.source[::-1], strict=True)
        )
        bell = (
            np.exp(-(z[:, None, None] + y[:, None] + x) / (2 * SOURCE_WIDTH_CELLS**2)) * ~self.solid
        )
        near = bell > 1e-6 * bell.max()
        self._source_cells = lattice.index(np.argwhere(near)[:, ::-1])
        dose = case.odour_interval * case.step_time / case.cell**3
        self._source = (dose * bell[near] / bell[near].sum()).astype(np.float32)

    @property
    def odour(self) -> Singles:
        """The concentration, (z, y, x)."""
        return self._fluid.lattice.inside(self._scalar.values)

    @property
    def velocity(self) -> Singles:
        """The velocity over the bulk speed, (3, z, y, x), and zero in the obstacle."""
        return self.velocity_at((slice(None),) * 3)

    def velocity_at(self, cells: tuple[int | slice, ...]) -> Singles:
        """Return `velocity` for an index into (z, y, x)."""
        found = self._fluid.lattice.inside(self._fluid.velocity)[:, *cells] / self.case.speed
        np.copyto(found, 0, where=self.solid[cells])
        return np.asarray(found)

    def budget(self) -> dict[str, float]:
        """Return the odour released so far, what is present, and what each boundary has taken."""
        case, volume = self.case, self.case.cell**3
        return {
            "released": self.frame * case.steps_per_frame * case.step_time,
            "present": float(self.odour.sum(dtype=float) * volume),
            **dict(zip(SINKS, (self._scalar.lost.sum(axis=1) * volume).tolist(), strict=True)),
        }

    def advance(self) -> None:
        """Advance by one frame."""
        case, fluid, rng = self.case, self._fluid, stream(self.case.seed, "flow", self.frame)
        sweeps = case.steps_per_frame // case.odour_interval
        # Made together, since every step of the fluid empties the processor's cache.
        with one_blas_thread():
            gusts = [self._gusts * self._turbulence.advance(rng) for _ in range(sweeps)]
        for sweep, gust in enumerate(gusts, self.frame * sweeps):
            fluid.inflow = self._mean_inflow + gust
            fluid.advance(case.odour_interval)
            self._scalar.values[self._source_cells] += self._source
            try:
                courant = self._scalar.advance(
                    fluid.velocity, fluid.fastest, case.odour_interval, reverse=sweep % 2 == 1
                )
            except InputError as error:
                raise InputError(
                    f"In frame {self.frame + 1}: {error} These are settings under flow."
                ) from None
            self.largest_courant = max(self.largest_courant, courant)
        self.frame += 1

    def state(self) -> dict[str, NDArray[Any]]:
        """Return all that `restore` needs to go on to the same numbers."""
        return {
            "fluid": self._fluid.memory,
            "odour": self._scalar.values,
            "lost": self._scalar.lost,
            "inlet": self._turbulence.amplitudes,
            "progress": np.array([self.frame, self.largest_courant]),
        }

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        own = self.state()
        if not isinstance(state, Mapping) or any(
            np.shape(state.get(name, ())) != array.shape for name, array in own.items()
        ):
            raise InputError("restore takes the state() of a simulation with the same grid.")
        for name, array in own.items():
            array[:] = state[name]
        self.frame, self.largest_courant = int(state["progress"][0]), float(state["progress"][1])

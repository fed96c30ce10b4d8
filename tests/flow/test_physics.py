from dataclasses import replace

import numba
import numpy as np
import pytest

from sensillum import InputError
from sensillum.flow import Case, Simulation, recording
from sensillum.flow.collision import eddy_factor, stream_and_collide
from sensillum.flow.fluid import Fluid
from sensillum.flow.lattice import DIRECTIONS, VELOCITIES, WEIGHTS, Lattice
from sensillum.flow.recording import Recorder
from sensillum.flow.transport import Scalar

SMALL = Case(grid=(48, 16, 8), spin_up=5, frames=30)


@pytest.fixture(autouse=True)
def one_thread():
    """Waiting threads spin, which would starve tests that run alongside."""
    numba.set_num_threads(1)


def plain_collision(f, tau, smagorinsky):
    """Solve for the populations that have the 19 stated moments."""
    c = VELOCITIES
    rho = f.sum()
    u = f @ c / rho
    stress = np.einsum("q,qa,qb->ab", f, c, c) - rho * np.outer(u, u)
    stress -= np.eye(3) * np.trace(stress) / 3
    tau = (
        tau + np.sqrt(tau**2 + 18 * np.sqrt(2) * smagorinsky**2 * np.linalg.norm(stress) / rho)
    ) / 2
    p = (1 - 1 / tau) * stress
    flux = rho * np.outer(u, u) + p
    moments = [(np.ones(19), rho), *((c[:, a], rho * u[a]) for a in range(3))]
    for a, b in np.ndindex(3, 3):
        if a <= b:
            moments.append((c[:, a] * c[:, b], flux[a, b] + (a == b) * rho / 3))
        if a != b:
            moments.append(
                (c[:, a] ** 2 * c[:, b], rho * u[b] / 3 + u[b] * flux[a, a] + 2 * u[a] * p[a, b])
            )
        if a < b:
            moments.append(
                (
                    (c[:, a] * c[:, b]) ** 2,
                    rho / 9 + (flux[a, a] + flux[b, b]) / 3 + rho * (u[a] * u[b]) ** 2,
                )
            )
    return np.linalg.solve(*map(np.array, zip(*moments, strict=True)))


@pytest.mark.parametrize("parity", [0, 1])
def test_collision_equals_its_definition(parity):
    lattice = Lattice(*SMALL.grid)
    cell = lattice.index(np.array([5, 3, 2]))
    before = WEIGHTS * np.random.default_rng(0).uniform(0.5, 1.6, 19)
    f = lattice.zeros(19 * lattice.spacing)
    f[lattice.arriving(parity, DIRECTIONS, cell)] = before - WEIGHTS
    stream_and_collide(lattice, parity)(
        f, np.full(lattice.strides[1], 0.6, np.float32), eddy_factor(0.3)
    )
    after = f[lattice.leaving(parity, DIRECTIONS, cell)] + WEIGHTS
    np.testing.assert_allclose(after, plain_collision(before, 0.6, 0.3), atol=3e-8)


def test_the_laminar_channel_has_the_parabolic_profile():
    """Between a no-slip floor and a free-slip lid, it is half of Poiseuille's."""
    fluid = Fluid(np.zeros((20, 1, 120), bool), 0.08, 0)
    fluid.inflow[0] = 0.01
    fluid.advance(30_000)
    profile = fluid.lattice.inside(fluid.velocity())[0, :, 0, 70]
    z = (np.arange(20) + 0.5) / 20
    assert profile.mean() == pytest.approx(0.01, rel=0.05)
    np.testing.assert_allclose(profile / profile.mean(), 1.5 * z * (2 - z), atol=0.005)


def taylor_green_error(cells):
    """Return the relative error after the vortices decay to about 1/e, with diffusive scaling."""
    viscosity, speed, wave = 0.05, 0.5 / cells, 2 * np.pi / cells
    y, x = wave * np.indices((cells, cells))[:, None]
    shape = np.array([-np.cos(x) * np.sin(y), np.sin(x) * np.cos(y), 0 * x])
    fluid = Fluid(np.zeros((1, cells, cells), bool), viscosity, 0, periodic=True)
    fluid.start(speed * shape, -0.75 * speed**2 * (np.cos(2 * x) + np.cos(2 * y)))
    steps = cells**2 // 4
    fluid.advance(steps)
    expected = speed * shape * np.exp(-2 * viscosity * wave**2 * steps)
    return np.linalg.norm(fluid.lattice.inside(fluid.velocity()) - expected) / np.linalg.norm(
        expected
    )


def test_taylor_green_vortices_decay_at_their_rate_to_second_order():
    coarse, fine = taylor_green_error(32), taylor_green_error(64)
    assert fine < 0.01
    assert np.log2(coarse / fine) == pytest.approx(2, abs=0.1)


def scalar_in(solid):
    lattice = Lattice(*solid.shape[::-1])
    return lattice, Scalar(lattice, solid), np.zeros((3, lattice.cells), np.float32)


@pytest.mark.parametrize("speed", [(0.1, -0.05, 0.03), (-0.3, 0.1, 0)])
def test_a_gaussian_pulse_travels_at_the_flows_speed(speed):
    lattice, scalar, velocity = scalar_in(np.zeros((40, 60, 100), bool))
    lattice.inside(velocity)[:] = np.reshape(speed, (3, 1, 1, 1))
    places = np.moveaxis(np.indices((40, 60, 100))[::-1], 0, -1)

    def pulse(steps):
        return np.exp(-np.sum((places - [55, 28, 18] - steps * np.array(speed)) ** 2, axis=-1) / 32)

    lattice.inside(scalar.values)[:] = pulse(0)
    assert max(scalar.advance(velocity, 4, reverse=i % 2 == 1) for i in range(25)) < 1
    found = lattice.inside(scalar.values)
    np.testing.assert_allclose(
        np.tensordot(found, places, 3) / found.sum(),
        np.add([55, 28, 18], 100 * np.array(speed)),
        atol=0.01,
    )
    # The limiter flattens the very peak, so compare the whole shape.
    assert np.linalg.norm(found - pulse(100)) < 0.05 * np.linalg.norm(pulse(100))


def test_the_scalar_is_conserved_and_never_negative_in_any_enclosed_flow():
    rng = np.random.default_rng(0)
    solid = np.pad(rng.random((8, 10, 12)) < 0.1, ((0, 0), (1, 1), (1, 1)), constant_values=True)
    lattice, scalar, velocity = scalar_in(solid)
    lattice.inside(scalar.values)[:] = rng.random(solid.shape) ** 8 * ~solid
    total = scalar.values.sum(dtype=float)
    for i in range(100):
        lattice.inside(velocity)[:] = rng.uniform(-0.23, 0.23, (3, *solid.shape)) * ~solid
        scalar.advance(velocity, 4, reverse=i % 2 == 1)
        assert scalar.values.min() >= 0
    # Were negative values merely cut off, the total would grow.
    assert scalar.values.sum(dtype=float) == pytest.approx(total, rel=1e-6)
    assert not lattice.inside(scalar.values)[solid].any()


def test_the_source_releases_a_unit_of_odour_per_unit_time():
    simulation = Simulation(SMALL)
    for _ in range(3):
        simulation.advance()
    assert simulation.odour.sum() * SMALL.cell**3 == pytest.approx(36 * SMALL.step_time, rel=1e-4)


def recorded(folder, case=SMALL):
    recorder = Recorder(Simulation(case), folder)
    recorder.run()
    return np.array(list(recorder.read("planes")))


@pytest.mark.skipif(numba.config.NUMBA_NUM_THREADS < 2, reason="needs two cores")
def test_threads_change_nothing_and_the_seed_does(tmp_path):
    single = recorded(tmp_path / "one")
    assert not np.array_equal(
        single, recorded(tmp_path / "seed", replace(SMALL, seed=1)), equal_nan=True
    )
    numba.set_num_threads(2)
    np.testing.assert_array_equal(single, recorded(tmp_path / "two"))


def test_an_interrupted_run_resumes_to_the_same_numbers(tmp_path, monkeypatch):
    expected = recorded(tmp_path / "whole")
    advance, frames = Simulation.advance, []

    def interrupted(simulation):
        frames.append(simulation.frame)
        monkeypatch.setattr(recording, "CHECKPOINT_SECONDS", 0 if simulation.frame == 12 else 60)
        if len(frames) == 20:
            raise KeyboardInterrupt
        advance(simulation)

    monkeypatch.setattr(Simulation, "advance", interrupted)
    with pytest.raises(KeyboardInterrupt):
        recorded(tmp_path / "cut")
    np.testing.assert_array_equal(recorded(tmp_path / "cut"), expected)
    assert frames[20] == 13


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"speed": 0.3, "smagorinsky": 0, "odour_interval": 2}, "diverged. Lower speed"),
        ({"odour_interval": 12}, "Courant number reached .* Lower odour_interval"),
        ({"source": (0.75, 1, 0.1)}, "inside the obstacle"),
        ({"steps_per_frame": 10}, "a multiple of it"),
        ({"heights": (0.5, 1.5)}, "between 0 and 1"),
    ],
)
def test_impossible_runs_stop_and_name_the_setting(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        recorded(tmp_path, replace(SMALL, **changes))

"""What the two exact solvers share: checks on their arguments, and the rule that breaks ties."""

import warnings
from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from sensillum._utils.arguments import checked_count
from sensillum._utils.arrays import Floats, Integers, checked_floats
from sensillum._utils.errors import InputError, counted
from sensillum._utils.threads import thread_map

# Costs of 1 to 1 + 10⁻⁹, fixed for each column, make the optimum unique whatever the start.
TIE_BREAK = 1e-9
# Inputs are solved in batches of about this many products with the dictionary's values.
BATCH_WORK, BATCH_RANGE = 2**23, (256, 4096)
MOST_VALUES = 50_000_000

Beginning = TypeVar("Beginning")


class Codes(NamedTuple):
    """Coefficients (input, M), and how many inputs may have several optima."""

    matrix: sparse.csr_array
    tied: int


class Rows(NamedTuple):
    """Some inputs' coefficients, one input after another, and how many each has. Some may be 0."""

    values: Floats
    neurons: Integers
    lengths: Integers
    tied: int


class Solver(ABC, Generic[Beginning]):
    """A dictionary made ready for many solves."""

    def __init__(self, dictionary: ArrayLike, nonnegative: bool) -> None:
        if not isinstance(nonnegative, bool | np.bool_):
            raise InputError(f"nonnegative must be True or False, not {nonnegative!r:.60}.")
        self.dictionary = checked_floats(dictionary, "dictionary", "dimension", "neuron")
        if not self.dictionary.any() or self.dictionary.size > MOST_VALUES:
            raise InputError(
                f"dictionary must be (N, M), not all zero, and at most {MOST_VALUES:,} values."
            )
        self._nonnegative = bool(nonnegative)
        count = int(self.dictionary.shape[1])
        self._costs: Floats = 1 + TIE_BREAK * np.random.default_rng(0).random(count)

    def encode(self, inputs: ArrayLike, near: ArrayLike | None, threads: int) -> sparse.csr_array:
        """Solve for a user, who is warned of ties."""
        codes = self.solve(inputs, self.start(near), checked_count(threads, "threads"))
        if codes.tied:
            warnings.warn(
                f"{counted(codes.tied, 'input')} may have several optima; a fixed rule chose one.",
                stacklevel=3,
            )
        return codes.matrix

    def start(self, near: ArrayLike | None = None) -> Beginning:
        """Return what every solve begins from: the optimum for `near`, or else no neurons."""
        if near is None:
            return self._start(None)
        rows = self.checked(near, "near")
        if len(rows) != 1:
            raise InputError("near must be a single input.")
        return self._start(rows)

    def solve(self, inputs: ArrayLike, start: Beginning, threads: int = 1) -> Codes:
        given = self.checked(inputs, "inputs")
        size = int(np.clip(BATCH_WORK // self.dictionary.size, *BATCH_RANGE))
        firsts = range(0, max(len(given), 1), size)

        def batch(first: int) -> Rows:
            return self._solve_batch(given[first : first + size], start, first)

        parts = thread_map(batch, firsts, threads) if threads > 1 else list(map(batch, firsts))
        values = np.concatenate([part.values for part in parts])
        neurons = np.concatenate([part.neurons for part in parts])
        bounds = np.zeros(len(given) + 1, np.int64 if len(values) >= 2**31 else np.int32)
        np.cumsum(np.concatenate([part.lengths for part in parts]), out=bounds[1:])
        stored: Any = values, neurons, bounds
        matrix = sparse.csr_array(stored, (len(given), len(self._costs)))
        matrix.eliminate_zeros()
        return Codes(matrix, sum(part.tied for part in parts))

    def checked(self, values: ArrayLike, name: str) -> Floats:
        rows = checked_floats(values, name, "input", "dimension")
        if rows.shape[1:] != (len(self.dictionary),):
            raise InputError(
                f"{name} must have rows of {len(self.dictionary)} values, as the dictionary has "
                f"that many rows; got {rows.shape}."
            )
        return rows

    @abstractmethod
    def _start(self, near: Floats | None) -> Beginning:
        """Take `near` as (1, N)."""

    @abstractmethod
    def _solve_batch(self, inputs: Floats, start: Beginning, first: int) -> Rows:
        """Solve some inputs. `first` numbers the first of them, for messages."""

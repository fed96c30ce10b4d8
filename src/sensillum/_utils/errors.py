"""The error for faults that a user can mend, and helpers for wording it."""

import difflib
from collections.abc import Iterable
from typing import SupportsInt

# Starts the line that names a failure's cause, in the terminal and in logs.
FAILURE = "Error: "


class InputError(ValueError):
    """Data or settings cannot be used. The message names the cause and the remedy."""

    __module__ = "sensillum"


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items for a message, cutting a long list short.

    >>> listing(range(5), most=3)
    '0, 1, 2 and 2 more'
    """
    words = [str(item) for item in items]
    rest = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def agreeing(count: SupportsInt, singular: str, plural: str = "") -> str:
    """Choose the words that suit a count. Unless it is given, the plural adds an s.

    >>> agreeing(2, "column"), agreeing(1, "is", "are")
    ('columns', 'is')
    """
    return singular if int(count) == 1 else plural or f"{singular}s"


def counted(count: SupportsInt, singular: str, plural: str = "") -> str:
    """Write a count with the words that agree with it.

    >>> counted(1200, "neuron"), counted(1, "bin is", "bins are")
    ('1,200 neurons', '1 bin is')
    """
    return f"{int(count):,} {agreeing(count, singular, plural)}"


def tallied(*tallies: tuple[SupportsInt, str, str]) -> list[str]:
    """Write a sentence for each count that is not 0, from its singular and its plural.

    >>> tallied((1, "unit is silent", "units are silent"), (0, "bin is empty", "bins are empty"))
    ['1 unit is silent.']
    """
    return [f"{counted(*tally)}." for tally in tallies if tally[0]]


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Offer the nearest choice or, if none is near, all of them.

    >>> suggestion("windw", ["window", "tau"])
    "Did you mean 'window'?"
    """
    known = list(choices)
    near = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from: {listing(known, 16)}."

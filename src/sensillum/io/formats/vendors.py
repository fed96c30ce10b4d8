"""Vendors' own files, through Neo, which is optional."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from sensillum._utils.errors import InputError, counted
from sensillum.io import objects
from sensillum.io.events import NEEDS_EVENTS
from sensillum.io.forms import Found
from sensillum.io.options import Options
from sensillum.io.proposals import Proposal

# Suffix: the format's name, and Neo's class for it.
READERS = {
    ".nex": ("NeuroExplorer", "NeuroExplorerIO"),
    ".plx": ("Plexon", "PlexonIO"),
    ".nev": ("Blackrock", "BlackrockIO"),
    ".smr": ("Spike2", "Spike2IO"),
    ".nix": ("NIX", "NixIO"),
}


def _block(path: Path) -> Any:
    """Return the file's spike trains and events, leaving its voltages on disk."""
    name, reader = READERS[path.suffix.lower()]
    try:
        import neo
    except ImportError:
        raise InputError(
            f"{path.name} is a {name} file, which needs Neo: pip install neo."
        ) from None
    try:
        with warnings.catch_warnings(action="ignore"):
            file = getattr(neo.io, reader)(str(path), **{"mode": "ro"} if name == "NIX" else {})
            block = file.read_block(lazy=file.support_lazy)
            for segment in block.segments if file.support_lazy else ():
                for kind in ("spiketrains", "events", "epochs"):
                    setattr(segment, kind, [item.load() for item in getattr(segment, kind)])
    except Exception as error:
        raise InputError(
            f"{path.name} is a {name} file that Neo cannot read: {str(error)[:200]}"
        ) from None
    return block


def read_spikes(path: Path, options: Options) -> list[Found]:
    return objects.read_spikes(_block(path), options)


def read_events(path: Path, options: Options) -> pd.DataFrame:
    if (own := objects.own_events(_block(path))) is None:
        raise InputError(NEEDS_EVENTS)
    return objects.read_events(own, options)


def propose(path: Path) -> Proposal:
    block = _block(path)
    trains = sum(len(segment.spiketrains) for segment in block.segments)
    segments = counted(len(block.segments), "segment")
    proposal = Proposal("clock", f"It has {counted(trains, 'train')} in {segments}.")
    if (own := objects.own_events(block)) is not None:
        proposal.has_events = True
        labels = ", ".join(sorted(set(own["stimulus"]))[:12])
        proposal.ask("stimuli", None, f"which of the file's events are stimuli? {labels}")
    return proposal

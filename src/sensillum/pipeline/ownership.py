"""Which files under ``results`` are sensillum's to replace. Snakemake would delete any."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from sensillum._utils.errors import InputError, listing
from sensillum.pipeline.locations import CLAIMS, PAGE, RESULTS
from sensillum.pipeline.plan import Plan, Step
from sensillum.pipeline.records import RECORDS, Record, content_digest

REPLACED = RESULTS / "replaced"
# Every line that a job can begin its log with starts with its label.
_OWN_LOG = re.compile(rb"(Error: )?\w+( \(.+\))?: |\Z")


def dataset_folders(studies: Collection[str]) -> list[Path]:
    homes = [parent / study for parent in (RESULTS, RESULTS / "figures") for study in studies]
    return sorted(folder for home in homes for folder in home.glob("[!.]*") if folder.is_dir())


def adopt_unrecorded(studies: Collection[str]) -> None:
    """Take over a folder of ours that has no records, as release 0.1.0 leaves them."""
    if RECORDS.exists():
        return
    files = [file for folder in dataset_folders(studies) for file in folder.rglob("[!.]*")]
    if any(_says_it_is_ours(file) for file in files if file.suffix == ".nc"):
        for file in filter(Path.is_file, [*files, PAGE, CLAIMS]):
            Record(content_digest(file)).keep(file)


def refuse_foreign(steps: Sequence[Step]) -> None:
    """Stop if a step would write over a file that no job has made."""
    foreign = [
        output
        for step in steps
        for output in step.outputs
        if output.exists() and Record.of(output) is None
    ]
    foreign += [
        step.log
        for step in steps
        if step.log.exists() and not _OWN_LOG.match(step.log.read_bytes())
    ]
    if foreign:
        raise InputError(
            f"sensillum has no record of making {listing(sorted(foreign))}, and will not write "
            "over what may be yours. Move that away, or run in another folder."
        )


def set_aside_altered(steps: Iterable[Step], plan: Plan) -> list[str]:
    """Move results that were edited or replaced out of their jobs' way, and say where to."""
    notices = []
    for output in (output for step in steps for output in step.outputs):
        digest, record = plan.digest(output), Record.of(output)
        if digest and record and digest != record.content:
            kept = REPLACED / digest / output.relative_to(RESULTS)
            kept.parent.mkdir(parents=True, exist_ok=True)
            output.replace(kept)
            notices.append(f"{output} was changed since it was made. It is kept as {kept}.")
    return notices


def leftovers(studies: Collection[str], wanted: Iterable[Path]) -> list[Path]:
    """Return the unwanted folders of data sets, and unwanted results in the others."""
    files = set(wanted)
    in_use = {file.parent for file in files}
    unwanted: list[Path] = []
    for folder in dataset_folders(studies):
        others = sorted(set(filter(Path.is_file, folder.glob("[!.]*"))) - files)
        if folder in in_use:
            unwanted += filter(Record.of, others)
        elif others:
            unwanted.append(folder)
    return unwanted


def _says_it_is_ours(file: Path) -> bool:
    # Planning a run otherwise needs no NumPy.
    import netCDF4

    try:
        with netCDF4.Dataset(file) as stored:
            return "sensillum_version" in stored.ncattrs()
    except OSError:
        return False

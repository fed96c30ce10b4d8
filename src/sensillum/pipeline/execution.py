"""Running a rule's script: its ``main(job)`` or, if it has parameters, ``main(job, given)``."""

import argparse
import gc
import hashlib
import json
import resource
import runpy
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_type_hints

from filelock import FileLock, Timeout

from sensillum._utils.errors import FAILURE, InputError
from sensillum.pipeline.job import Job
from sensillum.pipeline.locations import SCRIPTS
from sensillum.pipeline.logs import USAGE
from sensillum.pipeline.provenance import Provenance
from sensillum.pipeline.records import (
    Record,
    content_digest,
    earlier_results,
    record_file,
    recorded_part,
)

LOCKS = Path(".snakemake/sensillum.jobs")


def execute(words: list[str]) -> int:
    """Run a job, and return its exit status. A fault in the input gets no traceback."""
    arguments = _arguments(words)
    job, recipe = _job_for(arguments), json.loads(arguments.recipe)
    started = time.monotonic()
    try:
        with _alone(job):
            job.log.parent.mkdir(parents=True, exist_ok=True)
            job.log.write_text(f"{job.label}: {json.dumps(recipe['settings'])}\n", encoding="utf-8")
            with _recorded(job, arguments.recipe):
                _call(SCRIPTS / f"{recipe['step']}.py", job, recipe["settings"])
    except Exception as error:
        if not isinstance(error, InputError | OSError):
            job.tell(traceback.format_exc())
        job.tell(f"{FAILURE}{job.label}: {str(error) or type(error).__name__}")
        return 1
    finally:
        job.write_to_log(_usage(time.monotonic() - started))
    return 0


def _usage(seconds: float) -> str:
    used = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    processor = used.ru_utime + used.ru_stime
    return f"{USAGE}{seconds:.1f} s, {processor:.1f} processor s, {megabytes:.0f} MB"


def _call(script: Path, job: Job, given: dict[str, Any]) -> None:
    step = runpy.run_path(str(script))["main"]
    gc.freeze()
    gc.enable()
    parameters = get_type_hints(step).get("given")
    if set(get_type_hints(parameters) if parameters else ()) != set(given):
        raise TypeError(f"{script.name} takes other parameters than its rule gives.")
    if parameters:
        step(job, given)
    else:
        step(job)


def _alone(job: Job) -> FileLock:
    """Return a lock on the outputs. A job can outlive a killed run, and meet its successor."""
    lock = FileLock(LOCKS / hashlib.sha256(bytes(min(job.outputs.values()))).hexdigest()[:16])
    try:
        with lock.acquire(blocking=False):
            pass
    except Timeout:
        job.tell(f"{job.label}: waiting for the same job of an earlier run to end.")
    return lock


@contextmanager
def _recorded(job: Job, recipe: str) -> Iterator[None]:
    """Record what each output was made from, once they are all written."""
    for output in job.outputs.values():
        if Record.of(output) is None:
            # A kill may come between the file and its record, and the file is ours all the same.
            Record().keep(output)
    earlier = earlier_results(path for paths in job.inputs.values() for path in paths)
    inputs = {path.as_posix(): content_digest(path) for path in earlier}
    yield
    for output in job.outputs.values():
        Record(content_digest(output), recorded_part(recipe), inputs).keep(output)
    for chunk in job.inputs.get("chunks", []):
        record_file(chunk).unlink(missing_ok=True)


def _arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("--recipe", required=True)
    parser.add_argument("--input", nargs="*", default=[], metavar="NAME=PATH")
    parser.add_argument("--output", nargs="+", required=True, metavar="NAME=PATH")
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args(words)


def _job_for(arguments: argparse.Namespace) -> Job:
    recipe = json.loads(arguments.recipe)
    step, dataset = Path(recipe["step"]).name, recipe["dataset"]
    return Job(
        label=f"{step} ({dataset})" if dataset else step,
        sources={name: Path(path) for name, path in recipe["sources"].items()},
        inputs=_by_name(arguments.input),
        outputs={name: path for name, (path,) in _by_name(arguments.output).items()},
        log=arguments.log,
        threads=arguments.threads,
        provenance=Provenance(
            dataset=dataset,
            seed=recipe["settings"].get("seed"),
            settings={step: recipe["settings"]},
            code_digests={step: recipe["code"]},
        ),
        recipe=hashlib.sha256(arguments.recipe.encode()).hexdigest()[:16],
    )


def _by_name(words: list[str]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for word in words:
        name, _, path = word.partition("=")
        files.setdefault(name, []).append(Path(path))
    return files

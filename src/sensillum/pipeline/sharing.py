"""One script serves a whole step, a share of it, or the job that puts the shares together."""

import pickle
import sys
from collections.abc import Callable, Sequence

from sensillum.errors import InputError
from sensillum.files import whole
from sensillum.parallel import Item, Mapper, Result, thread_map
from sensillum.pipeline.job import Job
from sensillum.pipeline.shares import Share


def mapper_for(job: Job) -> Mapper:
    """Return what does this job's pieces. In a share's job, the script ends once they are saved."""

    def mapper(
        work: Callable[[Item], Result],
        items: Sequence[Item],
        threads: int,
        progress: str | None = None,
    ) -> list[Result]:
        made_from = job.recipe, job.provenance.input_checksums
        if share := Share.named(job.outputs[0]):
            results = thread_map(work, share.of(items), threads, progress)
            with whole(job.outputs[0]) as partial:
                partial.write_bytes(pickle.dumps((made_from, results)))
            sys.exit()

        shares = {path: share for path in job.inputs if (share := Share.named(path))}
        if not shares:
            return thread_map(work, items, threads, progress)
        found: dict[int, Result] = {}
        for path, share in shares.items():
            origin, results = pickle.loads(path.read_bytes())
            if origin != made_from:
                path.unlink()
            else:
                found.update(zip(share.of(range(len(items))), results, strict=True))
        if len(found) < len(items):
            raise InputError("its data or settings changed while it ran. Run again.")
        return [found[position] for position in range(len(items))]

    return mapper

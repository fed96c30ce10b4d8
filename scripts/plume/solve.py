"""The built-in flow to concentration.nc and flow.nc, resuming from a checkpoint if there is one."""

import numba

from sensillum._utils.files import whole
from sensillum.flow.case import Case
from sensillum.flow.recording import UNITS, Recorder
from sensillum.flow.simulation import Simulation
from sensillum.pipeline.job import Job
from sensillum.plume.orientation import Orientation
from sensillum.plume.storage import Frames, write
from sensillum.studies.plume.settings import SolveParameters


def main(job: Job, given: SolveParameters) -> None:
    numba.set_num_threads(min(job.threads, numba.get_num_threads()))
    job.provenance.evidence = "simulated"
    case = Case(**given["case"], seed=given["seed"])
    attributes = job.provenance.attributes() | {"flow_grid": case.grid, "flow_source": case.source}
    with job.resumable_folder(beside="flow") as folder:
        recorder = Recorder(Simulation(case), folder)
        recorder.run(job.label)
        frames = Frames(recorder.coordinates(), recorder.read("planes"), Orientation(), units=UNITS)
        with whole(job.outputs["concentration"]) as partial:
            # Compression would save a quarter, and take as long as all the analyses of the file.
            write(partial, frames, attributes, f"{job.label}, saving", compressed=False)
        job.save(flow=recorder.flow())

"""The built-in flow to concentration.nc and flow.nc, resuming from a checkpoint if there is one."""

import numba

from sensillum.files import whole
from sensillum.flow.case import Case
from sensillum.flow.recording import UNITS, Recorder
from sensillum.flow.simulation import Simulation
from sensillum.pipeline.job import Job, run
from sensillum.plume.orientation import Orientation
from sensillum.plume.storage import Frames, write


def main(job: Job) -> None:
    numba.set_num_threads(min(job.threads, numba.get_num_threads()))
    job.provenance.evidence = "simulated"
    with job.resumable_folder() as folder:
        recorder = Recorder(Simulation(Case(**job.settings)), folder)
        recorder.run(job.label)
        frames = Frames(recorder.coordinates(), recorder.read("planes"), Orientation(), units=UNITS)
        with whole(job.outputs[0]) as partial:
            write(partial, frames, job.provenance.attributes(), f"{job.label}, compressing")
        job.save(recorder.side_and_last_moment())


if __name__ == "__main__":
    run(main)

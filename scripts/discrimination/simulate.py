"""The simulated antennal lobe to recording.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.seeding import stream
from sensillum.spikes.antennal_lobe import simulate_antennal_lobe


def main(job: Job) -> None:
    sizes = dict(job.settings)
    rng = stream(sizes.pop("seed"), "antennal lobe")
    job.provenance.evidence = "simulated"
    job.save(simulate_antennal_lobe(rng, **sizes).to_dataset().assign_attrs(design="interleaved"))


if __name__ == "__main__":
    run(main)

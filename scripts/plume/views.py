"""flow.nc, concentration.nc and field.nc to views.nc."""

from sensillum.flow.views import flow_views
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    floor = job.load("field")["floor"].item()
    job.save(flow_views(job.open("flow"), job.open("concentration")["concentration"], floor))


if __name__ == "__main__":
    run(main)

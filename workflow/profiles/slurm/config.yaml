# Submits through SLURM. Add your own needs on the command line, for instance:
#   --default-resources slurm_account=lab slurm_partition=short
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
# Memory and run time double on each attempt.
retries: 2
# squeue answers on every cluster, and sacct only on those with accounting.
slurm-status-command: squeue

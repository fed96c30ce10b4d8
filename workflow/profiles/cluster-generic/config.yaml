# For any scheduler with a shared file system. Copy this folder, and put in your own commands.
# Run time is in minutes. With Grid Engine, for instance:
#   qsub -terse -cwd -V -pe smp {threads} -l h_vmem={resources.mem_mb}M,h_rt=0:{resources.runtime}:0
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  --output=.snakemake/cluster-%j.log
# Given a job's number, this prints success, running or failed. Without it, the run would wait
# for ever on a job that the scheduler has killed. A scheduler that does not answer is asked again.
cluster-generic-status-cmd: >-
  sh -c 'case $(squeue --noheader --states=all --format=%T --jobs="$0" 2>&1) in
  COMPLETED) echo success;;
  FAILED|CANCELLED|TIMEOUT|OUT_OF_MEMORY|PREEMPTED|DEADLINE|*_FAIL|*"Invalid job id"*) echo failed;;
  *) echo running;; esac'
cluster-generic-cancel-cmd: scancel
jobs: 100
local-cores: 2
latency-wait: 60
retries: 2

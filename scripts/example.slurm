#!/bin/bash
#SBATCH --job-name=span
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --gres=gpu:2
#SBATCH --time=02:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

cd /scratch/bridges || exit

# SLURM warns this script before the limit, and viaduct then saves its work and exits 75.
time_is_up=false
trap 'time_is_up=true; kill -USR1 "$run"' USR1
viaduct run span.toml --resume &
run=$!
wait "$run"
status=$?
if $time_is_up; then
  wait "$run" # the signal cut the first wait short
  status=$?
  if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < 20)); then
    scontrol requeue "$SLURM_JOB_ID"
  fi
fi
exit "$status"

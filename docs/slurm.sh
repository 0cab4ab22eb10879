#!/bin/bash
# One shard of a batch for each task of a job array. For eight shards, each with a GPU:
#   sbatch --array=0-7 --gpus=1 --cpus-per-task=4 slurm.sh saliency photos/ -o maps/
# Submit the same line again after a time-out or a failure: finished files are skipped.
# To submit only some of the shards, say how many there are: SHARDS=8 sbatch --array=3 ...
# EGL ignores CUDA_VISIBLE_DEVICES: unless the cluster has ConstrainDevices=yes, a task uses
# every GPU of its node. Then ask for whole nodes, with --exclusive.
#SBATCH --job-name=quadrille
#SBATCH --output=quadrille-%A-%a.log
set -euo pipefail
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
exec quadrille batch "$1" --shard "$shard" "${@:2}"

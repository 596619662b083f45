#!/usr/bin/env bash
# Counts in shards, one to each task of a job array. Each has its own ledger in FOLDER.
#
#   sbatch --array=0-63 array.sbatch 64 FOLDER queens 24
#   backtrack merge all.db FOLDER/*.db
#
# The number of shards is an argument, so that --array=3,17 can later finish just those two. A task
# that is requeued resumes, and one that nears its time limit requeues itself.
# BACKTRACK names the command if it is not on the PATH.
#
#SBATCH --job-name=backtrack
#SBATCH --output=backtrack-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
set -u

if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "Usage: sbatch --array=0-LAST array.sbatch SHARDS FOLDER SUBJECT [ARGUMENT...]" >&2
    exit 2
fi
shards=$1 folder=$2 shard=$SLURM_ARRAY_TASK_ID
shift 2
mkdir -p "$folder" || exit 2

"${BACKTRACK:-backtrack}" count --threads "${SLURM_CPUS_ON_NODE:-1}" --shard "$shard/$shards" \
    --ledger "$folder/$shard-of-$shards.db" "$@" &
count=$!
trap 'kill $count; wait $count; scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"; exit' USR1
wait $count

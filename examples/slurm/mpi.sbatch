#!/usr/bin/env bash
# Counts on all the job's tasks, with one ledger. Only the first node needs to reach it.
#
#   sbatch --ntasks=16 --cpus-per-task=64 mpi.sbatch LEDGER queens 26
#
# A job that is requeued resumes. It requeues itself when it nears its time limit or loses a rank.
# BACKTRACK_MPI names the command if it is not on the PATH, and SLURM_MPI_TYPE replaces pmix.
# After BACKTRACK_RESTARTS restarts, 100 by default, a lost rank ends the job.
#
#SBATCH --job-name=backtrack
#SBATCH --output=backtrack-%j.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
set -u

if [ $# -lt 2 ] || [ -z "${SLURM_JOB_ID:-}" ]; then
    echo "Usage: sbatch --ntasks=N mpi.sbatch LEDGER SUBJECT [ARGUMENT...]" >&2
    exit 2
fi
ledger=$1 threads=${SLURM_CPUS_PER_TASK:-1}
shift

requeue() { scontrol requeue "$SLURM_JOB_ID"; }

# srun exits with the highest status of any rank. Killing the others at once would hide rank 0's
# exit 2 behind their signals, so they get half a minute to leave.
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$threads" --kill-on-bad-exit=0 --wait=30 \
    "${BACKTRACK_MPI:-backtrack-mpi}" count --threads "$threads" --ledger "$ledger" "$@" &
count=$!
# Without --batch, scancel signals only the ranks, which lets them save what they have.
trap 'scancel --signal=TERM "$SLURM_JOB_ID"; wait $count; requeue; exit' USR1
wait $count
status=$?

# A rank was killed. If the job itself is being cancelled, this script goes too during the pause.
# A rank that dies every time, as in a plug-in that crashes, must not keep the job going for ever.
if [ $status -ge 128 ] && [ "${SLURM_RESTART_COUNT:-0}" -lt "${BACKTRACK_RESTARTS:-100}" ]; then
    sleep 5
    requeue
fi
exit $status

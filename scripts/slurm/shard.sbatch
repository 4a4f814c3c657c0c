#!/bin/bash
#SBATCH --job-name=foldcheck
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard. On SIGTERM foldcheck saves its state, and the requeued job goes on from there.
# arguments: SHARDS OUT RUN-ARGUMENT...

exec "$FOLDCHECK" run "${@:3}" --shard "$SLURM_ARRAY_TASK_ID/$1" --keep-finished --reduce-all \
    --out "$2/shard-$SLURM_ARRAY_TASK_ID" --jobs "${SLURM_CPUS_PER_TASK:-1}"

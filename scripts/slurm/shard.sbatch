#!/bin/bash
#SBATCH --job-name=foldcheck
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard. On SIGTERM foldcheck saves its state, and the requeued job goes on from there.
# arguments: SHARDS OUT RUN-ARGUMENT...

folder=$2/shard-$SLURM_ARRAY_TASK_ID
# When the array is submitted again, a shard that came to its end has nothing to do.
for record in "$folder"/runs/*.json; do
    grep -qs '"finished": true' "$record" && grep -q '"interrupted": false' "$record" && exit 0
done
exec "$FOLDCHECK" run "${@:3}" --shard "$SLURM_ARRAY_TASK_ID/$1" --out "$folder" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" --reduce-all

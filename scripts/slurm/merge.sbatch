#!/bin/bash
#SBATCH --job-name=foldcheck-merge
# Writes the report, and fails for a new finding or a shard that did not come to its end.
# arguments: SHARDS OUT

exec "$FOLDCHECK" report "$2" --shards "$1" --out "$2/report"

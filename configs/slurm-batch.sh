#!/usr/bin/env bash
# Submits `gridgen batch` to Slurm as a job array, with a `gridgen merge` that waits for it.
#
#     configs/slurm-batch.sh SHARDS DIR INPUT... [FLAGS OF gridgen batch]
#
# Prints the array's job number, then the merge's. The same command again does what is missing.
#
#     GRIDGEN   the program, if it is not on the PATH
#     CPUS      cores for each shard (8)
#     TASKS     only these shards, as `gridgen merge` names them: 1,4-6
#
# sbatch's own variables, such as SBATCH_PARTITION and SBATCH_ACCOUNT, apply to both jobs.
set -euo pipefail

# Edit these for your cluster. For a GPU in each task, add --gres=gpu:1.
shard_options=(--cpus-per-task="${CPUS:-8}" --time=12:00:00)
merge_options=(--cpus-per-task=1 --time=00:30:00)

if [ $# -lt 3 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS DIR INPUT... [FLAGS OF gridgen batch]" >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
gridgen=${GRIDGEN:-gridgen}

# Each job's script comes from standard input, and the user's words reach it as its arguments.
submit() {
    local job
    job=$(sbatch --parsable --job-name="gridgen $folder" --open-mode=append "$@") || exit
    echo "${job%%;*}"
}

# The count is passed on, since SLURM_ARRAY_TASK_COUNT shrinks when only some tasks are rerun.
# With exec, gridgen itself gets Slurm's signals.
array=$(submit "${shard_options[@]}" --array="${TASKS:-0-$((shards - 1))}" \
    /dev/stdin "$gridgen" "$shards" --output "$folder" "$@" <<'JOB'
#!/bin/sh
gridgen=$1 shards=$2
shift 2
exec "$gridgen" batch --shard "$SLURM_ARRAY_TASK_ID/$shards" "$@"
JOB
)
echo "$array"

# Not afterok: one bad framework gives its shard status 3, and merge names any shard that is missing.
# singleton also waits for the tasks of an earlier submission.
submit "${merge_options[@]}" --dependency="afterany:$array,singleton" \
    /dev/stdin "$gridgen" merge -- "$folder" <<'JOB'
#!/bin/sh
exec "$@"
JOB

#!/usr/bin/env bash
# Usage: run.sh BUILD TARGET SECONDS
# Fuzzes one target; with 0 seconds, only tries its seeds. The corpus, the log and any failing input
# go to BUILD/runs/TARGET.
set -euo pipefail
here=$(dirname "$0")
fuzzer=$1/fuzzer target=$2 seconds=$3
folder=$1/runs/$target
mkdir -p "$folder/corpus"

shopt -s extglob nullglob
cat "$here"/dictionaries/@(common|"$target").dict >"$folder/dictionary"
arguments=(-max_total_time="$seconds" "$folder/corpus")
[ "$seconds" != 0 ] || arguments=(-runs=0)

TIMEFORMAT='%0R s, of which %0U + %0S s on a CPU'
if { time FUZZ_TARGET=$target "$fuzzer" -max_len=4096 -timeout=25 -print_final_stats=1 \
    -dict="$folder/dictionary" -artifact_prefix="$folder/" "${arguments[@]}" \
    "$here/seeds/$target"; } >"$folder/log" 2>&1; then
    inputs=$(sed -n 's/^stat::number_of_executed_units: *//p' "$folder/log")
    echo "$target: $inputs inputs in $(tail -n 1 "$folder/log")"
else
    tail -n 60 "$folder/log"
    echo "$target: failed; repeat it with FUZZ_TARGET=$target $fuzzer INPUT"
    exit 1
fi

#!/usr/bin/env bash
# fuzz.sh BUILD [TARGET] [SECONDS]: fuzzes one target, or each in turn, and stops at the first fault.
# What it learns stays in BUILD/corpus/TARGET, where further seeds may be put.
set -euo pipefail

build=$1
shift
mapfile -t targets < <("$build/fabricast-fuzz")
if [[ ${1-} == *[!0-9]* ]]; then
    if [[ " ${targets[*]} " != *" $1 "* ]]; then
        echo "run: '$1' is not a target; name one of: ${targets[*]}" >&2
        exit 2
    fi
    targets=("$1")
    shift
fi
seconds=${1-600}
if (($# > 1)) || [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "run: write it as ./run fuzz [TARGET] [SECONDS], like ./run fuzz cluster 60" >&2
    exit 2
fi

# GLib's own allocator would hide leaks.
export G_SLICE=always-malloc G_DEBUG=fatal-criticals OMP_NUM_THREADS=1
export UBSAN_OPTIONS=print_stacktrace=1
for target in "${targets[@]}"; do
    mkdir -p "$build/corpus/$target" "$build/found"
    if ! "$build/fabricast-fuzz" "$target" -max_total_time="$seconds" -max_len=8192 \
        -malloc_limit_mb=512 -print_final_stats=1 -artifact_prefix="$build/found/$target-" \
        "$build/corpus/$target"; then
        echo "run: to see that fault again: $build/fabricast-fuzz $target FILE;" \
            "once it is mended, keep a small input in tests/fuzz/regressions/$target/" >&2
        exit 1
    fi
done

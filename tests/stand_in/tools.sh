#!/usr/bin/env bash
# Plays OP_perf of nccl-tests, in the 2022 layout that does not name its collective, or OP_test of
# hccl_test. A call takes 10 us plus 1 ns for each byte, and thrice that on the host $STAND_IN_SLOW.
set -euo pipefail

while getopts b:e:f:w:n:c:g:d:p: flag; do
    case $flag in
    b) least=$(numfmt --from=iec "$OPTARG") ;;
    e) most=$(numfmt --from=iec "$OPTARG") ;;
    f) factor=$OPTARG ;;
    '?') exit 1 ;;
    *) ;;
    esac
done
[[ ,$STAND_IN_HOSTS, != *",${STAND_IN_DEAD:-},"* ]] || exit 1
[[ ,$STAND_IN_HOSTS, == *",${STAND_IN_SLOW:-},"* ]] && slowdown=3 || slowdown=1

LC_ALL=C awk -v name="${0##*/}" -v least="$least" -v most="$most" -v factor="$factor" \
    -v slowdown="$slowdown" 'BEGIN {
    ranks = split(ENVIRON["STAND_IN_HOSTS"], hosts, ",")
    hccl = name ~ /_test$/
    shared = name !~ /^(all_reduce|sendrecv)/
    bus = name ~ /^sendrecv/ ? 1 : (shared ? 1 : 2) * (ranks - 1) / ranks
    if (hccl) print "data_size(Bytes): | aveg_time(us): | alg_bandwidth(GB/s): | check_result:"
    for (i = 1; i <= ranks && !hccl; i++)
        printf "#  Rank %2d Group  0 Pid 9 on %s device %d [0x1b] X\n", i - 1, hosts[i], seen[hosts[i]]++
    if (!hccl) print "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong"
    for (bytes = least; bytes <= most; bytes *= factor) {
        count = shared ? int(bytes / ranks / 16) * 4 : bytes / 4
        size = count * 4 * (shared ? ranks : 1)
        time = (10 + size / 1000) * slowdown
        rate = size / time / 1000
        figures = sprintf("%.2f %.2f %.2f", time, rate, rate * bus)
        if (hccl) printf "%d | %.2f | %.5f | success\n", size, time, rate
        else print size, count, "float", name ~ /reduce|sendrecv/ ? "sum" : "none", -1, figures, 0,
            figures, name ~ /alltoall|sendrecv/ ? "N/A" : 0
    }
}'

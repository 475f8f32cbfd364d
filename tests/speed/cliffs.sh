#!/usr/bin/env bash
# Looks for slow questions: one size of predict on seeded random platforms, operations and faults,
# up to 16,384 GPUs. It prints those that take over LIMIT seconds, and fails if there are any.
#   cliffs.sh [COUNT [SEED [LIMIT]]]
set -euo pipefail

root=$(dirname "${BASH_SOURCE[0]}")/../..
program=$root/build/fabricast
count=${1:-200}
RANDOM=${2:-1}
limit=${3:-10}

# Not in a subshell, which would reseed RANDOM.
pick() {
    shift $((RANDOM % $#))
    read -ra picked <<<"$1"
    words+=("${picked[@]}")
}

# Seven eighths of the platform's nodes, which on the optical torus are whole cubes.
spare_some() {
    local count
    count=$(grep -oP 'node.count=\K\d+' <<<"${words[*]}" ||
        grep -oP '<node count="\K\d+' "$root/platforms/stock/${words[4]}.xml")
    echo $((count * 7 / 8))
}

slow=0
refused=0
longest=0
for ((trial = 0; trial < count; trial++)); do
    words=(predict --seed 1 -p)
    case $((RANDOM % 6)) in
    0)
        pick ascend910b-torus-2048 ascend910c-{torus3d,optical}-4096 gh200-dragonfly-2048 h200-rails-1024 \
            cloudmatrix384 gb{200,300}-nvl72-2304 h200-sites-1024 "h100-pods-24576 --nodes 2048"
        ;;
    1)
        pick "ascend910b-torus-2048 --set node.count=2048 --set torus.dims=64x32" \
            "ascend910c-torus3d-4096 --set node.count=2048 --set torus.dims=16x16x8" \
            {ascend910c-optical-4096,h200-rails-1024}" --set node.count=2048" \
            "h200-sites-1024 --set node.count=2048 --set fat-tree.routing="{adaptive,ecmp} \
            "gh200-dragonfly-2048 --set node.count=4096 --set dragonfly.routing="{adaptive,minimal}
        ;;
    *)
        if ((RANDOM % 4)); then
            pick h200-fattree-1024 h200-roce-1024 b300-roce-1024 a100-fattree-1024 h200-planes-1024 \
                ascend910b-fattree-1024
            pick "--set node.count="{37,128,500,1024,2048}
        else
            pick "cloudmatrix384 --set node.count="{480,2016} "gb200-nvl72-2304 --set node.count=4086"
        fi
        pick "" "--set fat-tree.routing="{adaptive,ecmp,static}
        pick "" "--set fat-tree.oversubscription=3"
        pick "" "" "" "--degrade "{leaf1/up2=0,spine1=0,leaf2/up0=0.5}
        ;;
    esac
    pick "--op "{all_reduce,all_gather,reduce_scatter,broadcast,reduce,gather,scatter,alltoall,sendrecv}
    pick "--size "{1K,1M,1G}
    pick "" "" "--placement "{spread,random}
    pick "" "" "--degrade "{node3/nic0=0,node5/nic1=0.3,node2/gpu1=0.5,node7=0}
    # A job on every node does not fit beside a dead one.
    if [[ ${words[*]} == *node7=0 && ${words[*]} != *--nodes* ]]; then
        words+=(--nodes "$(spare_some)")
    fi
    start=${EPOCHREALTIME//[.,]/}
    status=0
    timeout "$limit" "$program" "${words[@]}" >/dev/null 2>&1 || status=$?
    took=$(((${EPOCHREALTIME//[.,]/} - start) / 1000))
    case $status in
    0) longest=$((took > longest ? took : longest)) ;;
    2) refused=$((refused + 1)) ;;
    *)
        slow=$((slow + 1))
        echo "status $status after $took ms: ${words[*]}"
        ;;
    esac
done
echo "Of $count questions, $slow did not finish in $limit s and $refused were refused. The slowest answer took $longest ms."
((slow == 0))

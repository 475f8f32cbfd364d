#!/usr/bin/env bash
# A DeepSeek-V3-sized step on 2,048 H200s as the spine thins, with its nodes packed or scattered.
set -euo pipefail

echo "placement,oversubscription,step_time_s,exposed_ep_s,basis"
for placement in packed random; do
    for ratio in 1 2 4 8; do
        "$FABRICAST" train -p h200-fattree-1024 --set node.count=256 --job deepseek-v3 \
            --set fat-tree.oversubscription="$ratio" --placement "$placement" --format csv |
            awk -F, -v point="$placement,$ratio" '
                { sub(/\r$/, "") }
                NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
                { printf "%s,%.1f,%.1f,%s\n", point, $at["step_time_s"], $at["exposed_ep_s"], $at["basis"] }'
    done
done

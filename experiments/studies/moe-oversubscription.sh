#!/usr/bin/env bash
# A DeepSeek-V3-sized step on 2,048 H200s as the spine thins, with its nodes packed or scattered.
set -euo pipefail
# shellcheck source=experiments/pick.sh
source "$(dirname "${BASH_SOURCE[0]}")/../pick.sh"

echo "placement,oversubscription,step_time_s,exposed_ep_s,basis"
for placement in packed random; do
    for ratio in 1 2 4 8; do
        "${FABRICAST:-fabricast}" train -p h200-fattree-1024 --set node.count=256 --job deepseek-v3 \
            --set fat-tree.oversubscription="$ratio" --placement "$placement" --format csv |
            pick "$placement,$ratio" step_time_s exposed_ep_s basis
    done
done

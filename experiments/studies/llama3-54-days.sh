#!/usr/bin/env bash
# Llama 3's 466 interruptions in 54 days on 16,384 H100s: which recoveries give its "above 90%"?
set -euo pipefail
# shellcheck source=experiments/pick.sh
source "$(dirname "${BASH_SOURCE[0]}")/../pick.sh"

echo "checkpoint_s,recovery_s,availability,goodput,checkpoint_interval_s"
for checkpoint in 1 10 30 60; do
    for recovery in 300 600 900; do
        "${FABRICAST:-fabricast}" availability -p h100-fattree-1024 --set node.count=2048 --mtbf 10012.017s \
            --detection 0s --restart "${recovery}s" --checkpoint-cost "${checkpoint}s" --format csv |
            pick "$checkpoint,$recovery" availability goodput checkpoint_interval_s
    done
done

#!/usr/bin/env bash
# 10,000 Ascend cards with recovery in 30 minutes, 3 minutes or 30 seconds, against the claimed 98%.
set -euo pipefail
# shellcheck source=experiments/pick.sh
source "$(dirname "${BASH_SOURCE[0]}")/../pick.sh"

echo "rate,recovery,mtbf_s,availability,goodput"
for rate in claimed llama3; do
    # Huawei claims a day between faults. The stock model has Llama 3's rates.
    flags=()
    [[ $rate == llama3 ]] || flags=(--mtbf 24h)
    for tier in 30min:1 3min:1:keep 30s:1:keep; do
        "${FABRICAST:-fabricast}" availability -p ascend910b-fattree-1024 --set node.count=1250 "${flags[@]}" \
            --detection 0s --tier "$tier" --format csv |
            pick "$rate,${tier%%:*}" mtbf_s availability goodput
    done
done

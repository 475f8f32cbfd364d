#!/usr/bin/env bash
# Three of four 40-node instances must be up: with three tiers of recovery, and with a restart alone.
set -euo pipefail
# shellcheck source=experiments/pick.sh
source "$(dirname "${BASH_SOURCE[0]}")/../pick.sh"

serve() {
    local -r label=$1
    shift
    "${FABRICAST:-fabricast}" availability --model moe-inference "$@" --format csv |
        pick "$label" mttr_s instance_unavailability unavailability
}

echo "recovery,mttr_s,instance_unavailability,unavailability"
serve "three tiers"
serve "three tiers; one redundant expert" --redundant-experts 1 --repair 5.5d
serve "restart alone" --tier 20min:1

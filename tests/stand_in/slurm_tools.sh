#!/usr/bin/env bash
# tools.sh under a real srun on one node, where only the first rank prints.
set -euo pipefail

((SLURM_PROCID == 0)) || exit 0
STAND_IN_HOSTS=$(seq "$SLURM_NTASKS" | sed "s/.*/$SLURMD_NODENAME/" | paste -sd,)
export STAND_IN_HOSTS
# shellcheck source=tests/stand_in/tools.sh
source "$MOCKS/tools.sh"

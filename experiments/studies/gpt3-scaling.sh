#!/usr/bin/env bash
# GPT-3 175B from 128 to 2,048 cards, on H200s and on both fabrics of the Ascend 910B.
set -euo pipefail

scale() {
    local -r train=("${FABRICAST:-fabricast}" train --job gpt3-175b --gpus '128,256,512,1024,2048' "$@")
    "${train[@]}" --scaling strong
    echo
    "${train[@]}" --scaling weak --set batch.global=256
    echo
}

scale -p h200-fattree-1024 --set node.count=256
# A mesh gives a group of four only three of its seven links.
scale -p ascend910b-fattree-1024 --set node.count=256 --set parallel.tp=8
scale -p ascend910b-torus-2048 --set parallel.tp=8

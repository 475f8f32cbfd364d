#!/bin/bash
# shellcheck disable=SC2086,SC2206 # unquoted, as real launch scripts are
#SBATCH --nodes=128
# Llama 3 70B. An earlier run used --tensor-model-parallel-size 8.
set -e
export CUDA_DEVICE_MAX_CONNECTIONS=1
HEAD_NODE=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)

TP=${TP:-4}
PP=4   # stages
SIZE=${1:-70b}
case "$SIZE" in
  8b)        LAYERS=32; HIDDEN=4096; FFN=14336 ;;
  70b | 70B) LAYERS=80; HIDDEN=8192; FFN=28672 ;;
  *) echo "don't know $SIZE"; exit 1 ;;
esac

MODEL_ARGS="
    --num-layers $LAYERS \
    --hidden-size ${HIDDEN} \
    --ffn-hidden-size $FFN \
    --num-attention-heads $((HIDDEN / 128)) \
    --group-query-attention --num-query-groups 8 \
    --swiglu --untie-embeddings-and-output-weights \
    --padded-vocab-size 128256
"
LAYOUT_ARGS=(
    --tensor-model-parallel-size $TP
    --pipeline-model-parallel-size "$PP"
    # --recompute-granularity full
    --num-layers-per-virtual-pipeline-stage 4
    --context-parallel-size=2
    --use-distributed-optimizer
)
if [ "$TP" -gt 1 ]; then
    LAYOUT_ARGS+=(--sequence-parallel --tp-comm-overlap)
fi

srun torchrun --master_addr "$HEAD_NODE" pretrain_gpt.py $MODEL_ARGS "${LAYOUT_ARGS[@]}" \
    --seq-length 8192 --micro-batch-size 1 --global-batch-size $((2 * 1024)) \
    --bf16 --grad-reduce-in-bf16 --overlap-grad-reduce --overlap-param-gather \
    --data-path "$DATA/text" 2>&1 | tee "logs/$(date +%F).log"

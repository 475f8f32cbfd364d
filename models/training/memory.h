#pragma once

#include "models/training/layout.h"

/* Bytes on the fullest GPU. */
typedef struct {
    double weights; /* with their gradients and the optimizer's state */
    double activations;
} FcMemory;

FcMemory fc_job_memory(const FcJob *job, const FcLayout *layout, bool fused_attention);

/* The weights of a stage that one GPU updates. */
double fc_updated_weights(const FcJob *job, const FcLayout *layout, int stage);

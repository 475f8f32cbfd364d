#pragma once

#include "models/training/job.h"

/* The order in which a pipeline stage works. */

typedef struct {
    int micro_batch;
    int chunk;
    bool backward;
} FcPass;

/* FcPass: every forward and backward pass of the stage, in turn. */
GArray *fc_stage_passes(const FcParallel *parallel, int micro_batches, int stage);

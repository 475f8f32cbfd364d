#pragma once

#include "cli/flags/jobs.h"
#include "models/training/forecast.h"

/* The flags that say how a job is run. */

extern const FcFlag FC_FLAG_GPUS;
extern const FcFlag FC_FLAG_MEASURED_STEP;
extern const FcFlag FC_FLAG_EFFICIENCY;
extern const FcFlag FC_FLAG_KERNELS;
extern const FcFlag FC_FLAG_SLOW_GPU;

#define FC_TRAINING_FLAGS                                                                          \
    &FC_FLAG_JOB, &FC_FLAG_GPUS, &FC_FLAG_MEASURED_STEP, &FC_FLAG_EFFICIENCY, &FC_FLAG_KERNELS,    \
        &FC_FLAG_SLOW_GPU, &FC_FLAG_PLACEMENT, FC_LIBRARY_FLAGS

typedef struct {
    FcJob job;
    FcTrainingSetup setup; /* anchored, where a step was measured */
    GArray *sizes;         /* int: numbers of GPUs, at least one */
    GArray *slow_gpus;
} FcTrainingRequest;

/* The setting and the arguments must outlive it. */
FcTrainingRequest *fc_read_training(const FcArguments *arguments, const FcSetting *setting,
                                    FcFolding folding, FcReport *report, GError **error);
void fc_training_request_free(FcTrainingRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTrainingRequest, fc_training_request_free)

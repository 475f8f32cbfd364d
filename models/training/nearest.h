#pragma once

#include "models/training/layout.h"
#include "platforms/platform.h"

/* Those of the nodes that are not dead. */
int fc_usable_gpus(const FcPlatform *platform);

/* Fails where no layout could run: the platform has too few GPUs, or lacks the job's precision. */
bool fc_check_platform(const FcJob *job, int gpus, const FcPlatform *platform, GError **error);

/* Fails with the rule that the layout breaks, and the nearest layouts that work. */
bool fc_check_layout(const FcJob *job, int gpus, const FcPlatform *platform, GError **error);

/* Whether a layout without a fault fits in the accelerator's memory. `bytes` may be NULL. */
bool fc_layout_fits(const FcJob *job, int gpus, const FcAccelerator *accelerator, double *bytes);

#pragma once

#include "models/training/step.h"

/* Shorthand for tests of training. Each fails the test on an error. */

/* A small GPT: 24 layers of 1,024, with a vocabulary too small to matter. */
#define SMALL_GPT                                                                                  \
    "<job format='1' name='small'><model layers='24' hidden='1024' heads='16' vocab='1'/><batch "  \
    "sequence='512' global='16'/></job>"

/* `source` is a stock name or XML text. `changes` are overrides, separated by spaces. */
FcJob make_training_job(const char *source, const char *changes);

FcStep *make_step(const FcPlatform *platform, const FcParameters *parameters, const FcJob *job,
                  int gpus, FcStepOptions options);
FcStepTime run_step(FcStep *step, const FcSpeeds *speeds);

/* Multiplies and attention at the peak, and nothing else takes time. */
FcSpeeds ideal_speeds(void);

#pragma once

#include "experiments/tune/trial.h"

/* Whether a predicted gain is larger than the model's uncertainty. */

/* Of one call of the two trials. */
bool fc_call_gain_is_clear(const FcWorkload *workload, const FcTuningTrial *before,
                           const FcTuningTrial *after, guint index, bool *clear, GError **error);

/* Of a job's step, or of any size of a collective. */
bool fc_gain_is_clear(const FcWorkload *workload, const FcTuningTrial *before,
                      const FcTuningTrial *after, bool *clear, GError **error);

#pragma once

#include "experiments/tune/trial.h"

/* FcTuningRule: for each call of `trial` that has a quicker algorithm, protocol or number of
 * channels, a rule for the sizes about it. The trial must have no rules. */
GArray *fc_find_size_rules(const FcWorkload *workload, const FcTuningTrial *trial, GError **error);

/* Joins rules that follow one another in size and say the same. */
void fc_merge_size_rules(GArray *rules);

#pragma once

#include "experiments/tune/trial.h"

/* What to set, and what it gains. All that is recommended gains more than the uncertainty. Where a
 * stage changes nothing, its trial is the one before it. */

typedef struct {
    FcTunables tunables; /* its rules hold for all sizes, as environment variables do */
    GArray *table;       /* FcTuningRule, for the plugin, in place of those; may be empty */
    FcTuningTrial *baseline;
    FcTuningTrial
        *untuned; /* the same in the recommended rank order, whose calls can be compared */
    FcTuningTrial *environment; /* with `tunables` alone */
    FcTuningTrial *tuned;       /* with the table too */
    FcTuningTrial *hoped;       /* with every quicker rule, however small its gain; or NULL */
    GStringChunk *texts;
} FcTuning;

bool fc_has_tuner_plugin(const FcPlatform *platform);

/* What the workload points to must outlive it. */
FcTuning *fc_tune(const FcWorkload *workload, GError **error);
void fc_tuning_free(FcTuning *tuning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTuning, fc_tuning_free)

#pragma once

#include "experiments/tune/tuning.h"

/* A tuning as files for the cluster. `heading` holds lines for a comment at the top. The caller
 * frees what these return. */

typedef struct {
    char *name;
    char *value;
    bool without_plugin; /* it would keep the plugin from choosing */
} FcVariable;

/* FcVariable, in the syntax of the platform's library and version. */
GArray *fc_tuning_variables(const FcWorkload *workload, const FcTuning *tuning);

bool fc_tuning_reorders_ranks(const FcWorkload *workload, const FcTuning *tuning);

/* Such as "tp-cp-dp-pp", with the dimensions of more than one rank. */
char *fc_tuning_rank_order(const FcTuning *tuning);

GString *fc_emit_environment(const FcWorkload *workload, const FcTuning *tuning,
                             const GPtrArray *heading);
GString *fc_emit_tuner_table(const FcTuning *tuning, const GPtrArray *heading);
GString *fc_emit_sbatch(const FcWorkload *workload, const FcTuning *tuning,
                        const GPtrArray *heading);

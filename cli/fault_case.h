#pragma once

#include "cli/flags/fault_flags.h"
#include "cli/flags/training_flags.h"
#include "experiments/fault_methods.h"

/* All that `availability` is asked about, gathered from the platform, job, model, trace and flags.
 */

extern const FcFlag FC_FLAG_FAULT_MODEL;
extern const FcFlag FC_FLAG_FAULT_TRACE;
extern const FcFlag FC_FLAG_TRACE_NODES;
extern const FcFlag FC_FLAG_TARGET;

typedef struct {
    FcSetting *setting;          /* NULL without -p */
    FcTrainingRequest *training; /* NULL without --job */
    FcForecast forecast;         /* of that job */
    FcFaultOverrides overrides;
    FcFaultTrace *trace; /* or NULL */
    FcTraceFit fit;
    bool replays;    /* the job is as large as the trace's cluster */
    GArray *sources; /* FcFigureSource */
    FcScenario *scenario;
    FcBasisKind basis;
    double target; /* NAN for none */
    uint64_t seed;
} FcFaultCase;

/* `model_text` is NULL without --model. */
FcFaultCase *fc_read_fault_case(const FcArguments *arguments, const char *model_text,
                                FcReport *report, GError **error);
void fc_fault_case_free(FcFaultCase *fault_case);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcFaultCase, fc_fault_case_free)

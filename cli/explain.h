#pragma once

#include "cli/trust.h"

/* The further tables of `predict --explain`. */
typedef struct {
    FcTable *candidates;
    FcTable *links;
} FcExplanation;

FcExplanation fc_explanation_begin(FcReport *report);

/* Explains the first call of the run. */
bool fc_explain(const FcExplanation *explanation, const FcParameters *parameters, const FcRun *run,
                GError **error);

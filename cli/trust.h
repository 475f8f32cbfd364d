#pragma once

#include "cli/setting.h"
#include "models/collectives/predict.h"

/* Calls that ran together, and what came of them. */
typedef struct {
    FcPredictor *predictor;
    const FcCall *calls;
    const FcPrediction *predictions;
    int count;
} FcRun;

/* Adds `low_us`, `high_us` and `basis` to the row of one call, and warns of a weak basis. */
bool fc_put_trust(const FcSetting *setting, const FcRun *run, int index, json_t *row,
                  FcReport *report, GError **error);

/* Says which parameters were used, and what the interval is. */
void fc_note_parameters(const FcSetting *setting, FcReport *report);

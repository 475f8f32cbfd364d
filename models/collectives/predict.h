#pragma once

#include "models/collectives/prediction.h"
#include "models/collectives/tasks.h"

typedef struct {
    FcResolution resolution;
    bool no_fold;
    bool isolated;        /* a broadcast or reduce is not timed as one of a benchmark's loop */
    bool skip_links;      /* leave `busiest` empty and `limit` unset, which is quicker */
    FcTimeline *timeline; /* or NULL */
    GArray *tiers;        /* or NULL; gets the first call's FcTierLoad, unless links are skipped */
} FcRunOptions;

enum { FC_MOST_CHUNK_FLOWS = 5000000 };

/* Fails, without routing anything, for a call that is too large for these options. fc_predict()
 * makes the same check, and it alone counts the chunks of an algorithm that is yet to be found. */
bool fc_predict_check(const FcParameters *parameters, const FcRunOptions *options,
                      const FcCall *call, GError **error);

/* Starts all calls at the same moment, and fills a prediction for each. */
bool fc_predict(FcRouteCache *routes, const FcParameters *parameters, const FcRunOptions *options,
                const FcCall *calls, int count, FcPrediction *predictions, GError **error);

/* nccl-tests' algorithm bandwidth. */
static inline double fc_call_bandwidth(const FcCall *call, const FcPrediction *prediction) {
    return call->op == FC_OP_BARRIER ? 0 : (double)call->bytes / prediction->seconds;
}

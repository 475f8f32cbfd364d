#pragma once

#include "models/collectives/network.h"
#include "sim/plan.h"

/* A call as its streams and one wait, for graphs that repeat it thousands of times. The streams of
 * a phase run together, the phases follow one another, and the wait comes last. */

typedef struct {
    int phase;
    double amount;
    double max_rate;
    double turns;
    FcLoadSet loads;
} FcOutlinedStream;

/* Many calls' outlines share these. */
typedef struct {
    GArray *streams; /* FcOutlinedStream */
    GArray *loads;   /* FcLoad, on links of the platform */
} FcOutlines;

/* Appends the call's streams, in order of phase, and sets its wait. `scratch` is emptied. */
bool fc_outline_call(const FcCall *call, const FcParameters *parameters, FcNetwork *scratch,
                     const FcOutlines *outlines, double *wait, GError **error);

/* What a link of the platform carries, in bytes a second. */
double fc_link_capacity(const FcPlatform *platform, const FcParameters *parameters, int link);

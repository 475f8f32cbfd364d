#pragma once

#include "models/calibration/held_out.h"

/* What must be said beside the time of a call. Each function adds its lines to `warnings`. */

/* Calls that ran together, and what came of them. */
typedef struct {
    FcRouteCache *routes;
    const FcCall *calls;
    const FcPrediction *predictions;
    int count;
} FcConcurrentPredictions;

typedef struct {
    FcBasisKind kind;
    FcInterval interval;
} FcCallTrust;

/* Of the first of calls that run together. It comes from the calibration where there is one that
 * bears on the hardware, and else from `misses`. */
bool fc_call_interval(FcRouteCache *routes, const FcCalibration *calibration,
                      const FcMisses *misses, const FcCall *calls, int count, const FcBasis *basis,
                      FcInterval *interval, GError **error);

/* Of one of the calls. `calibration` is NULL for the defaults. */
bool fc_call_trust(const FcConcurrentPredictions *run, int index, const FcCalibration *calibration,
                   FcCallTrust *trust, GPtrArray *warnings, GError **error);

/* Of one that was fitted on other parts, or poorly. `origin` names it. */
void fc_warn_of_calibration(const FcCalibration *calibration, const char *origin,
                            const FcPlatform *platform, GPtrArray *warnings);

void fc_warn_of_sampling(bool sampled, const FcChoice *choice, GPtrArray *warnings);
void fc_warn_of_dead_nodes(const FcCommunicator *comm, GPtrArray *warnings);
void fc_warn_of_idle_size(FcOp op, bool size_given, GPtrArray *warnings);

#pragma once

#include "models/availability/faults.h"

/* Work and stalls have fixed durations, so these are exact for rollbacks that come at a constant
 * rate while the job runs. An interval of INFINITY stands for no checkpoints and no lost work. */

/* Shares of the time for which the job runs. They add up to 1. */
typedef struct {
    double kept;
    double stalled;
    double lost;
} FcRunningShares;

FcRunningShares fc_running_shares(const FcCheckpoints *checkpoints, double interval,
                                  double rollback_rate);
double fc_best_interval(const FcCheckpoints *checkpoints, double rollback_rate);

/* Of a run that lasts `seconds`: the work that a rollback at its end would leave. */
static inline double fc_saved_work(const FcCheckpoints *checkpoints, double interval,
                                   double seconds) {
    if (isinf(interval)) {
        return seconds;
    }
    const double usable = fmax(0, seconds - checkpoints->lag);
    return interval > 0 ? interval * floor(usable / (interval + checkpoints->cost)) : usable;
}

/* The work of a run that lasts `seconds`, saved or not, and how long a run takes to do `work`. */
double fc_work_in(const FcCheckpoints *checkpoints, double interval, double seconds);
double fc_seconds_for_work(const FcCheckpoints *checkpoints, double interval, double work);

#include "models/availability/checkpoints.h"

#include <gsl/gsl_sf_lambert.h>

/* Below this cost over the mean time between rollbacks, W's argument has lost too many digits. */
#define SERIES_BELOW 1e-6
/* Above it, the argument underflows and the best interval is the mean time itself. */
#define NO_CHOICE_ABOVE 100.0

/* The k-th checkpoint can be restored from after k (T + C) + L, so a run saves
 * exp(-mL) / (exp(m (T + C)) - 1) of them. */
FcRunningShares fc_running_shares(const FcCheckpoints *checkpoints, double interval,
                                  double rollback_rate) {
    if (isinf(interval)) {
        return (FcRunningShares){1, 0, 0};
    }
    const double period = interval + checkpoints->cost;
    const double exposure = rollback_rate * period;
    const double saved =
        exp(-rollback_rate * checkpoints->lag) * (exposure > 0 ? exposure / expm1(exposure) : 1);
    const double working = period > 0 ? interval / period : 1;
    return (FcRunningShares){saved * working, saved * (1 - working), 1 - saved};
}

double fc_best_interval(const FcCheckpoints *checkpoints, double rollback_rate) {
    if (isnan(checkpoints->cost) || rollback_rate == 0) {
        return INFINITY;
    }
    const double cost = fmin(NO_CHOICE_ABOVE, checkpoints->cost * rollback_rate);
    const double young = sqrt(2 * cost);
    const double share = cost < SERIES_BELOW ? young * (1 - young / 3 + young * young / 36)
                                             : 1 + gsl_sf_lambert_W0(-exp(-1 - cost));
    /* One checkpoint is written at a time. */
    return fmax(share / rollback_rate, checkpoints->lag - checkpoints->cost);
}

double fc_seconds_for_work(const FcCheckpoints *checkpoints, double interval, double work) {
    return isinf(interval) || interval == 0
               ? work
               : work + fmax(0, ceil(work / interval) - 1) * checkpoints->cost;
}

double fc_work_in(const FcCheckpoints *checkpoints, double interval, double seconds) {
    if (isinf(interval) || interval == 0) {
        return seconds;
    }
    const double period = interval + checkpoints->cost;
    const double whole = floor(seconds / period);
    return whole * interval + CLAMP(seconds - whole * period, 0, interval);
}

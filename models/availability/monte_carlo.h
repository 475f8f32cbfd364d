#pragma once

#include "models/availability/scenario.h"

#include <stdint.h>

/* Random histories of a scenario. The same seed gives the same figures on any number of threads. */

/* With its 95% confidence interval. */
typedef struct {
    double value;
    double low;
    double high;
} FcEstimate;

typedef struct {
    FcEstimate availability;
    FcEstimate goodput;
    double mtbf; /* NAN for a service */
    double mttr;
    int64_t faults;
    bool saw_downtime; /* in enough histories for the availability's interval to hold */
} FcSimulated;

FcSimulated fc_simulate_faults(const FcScenario *scenario, int64_t faults, uint64_t seed);

/* double: the seconds that histories of a training job take to do `work`. It is empty where they
 * would meet too many faults to follow. */
GArray *fc_simulate_finishes(const FcScenario *scenario, double work, double goodput,
                             uint64_t seed);

#pragma once

#include "models/availability/availability.h"

/* What a change to a fault model would buy. */

typedef struct {
    const char *change; /* in words */
    double availability;
    double goodput;
} FcLever;

/* FcLever: the model with each input halved, or its spares doubled, the best first. Changes that
 * make no difference are left out. */
GArray *fc_try_levers(const FcScenario *scenario, const FcAvailability *as_is, GError **error);

/* With faults this many times as often. A best interval is found afresh. */
bool fc_solve_at_rate(const FcScenario *scenario, double factor, FcAvailability *result,
                      GError **error);

/* With this many spares in a pool: the model's hot ones first, and the rest cold. The caller frees
 * it. */
FcScenario *fc_scenario_with_spares(const FcScenario *scenario, int spares, GError **error);

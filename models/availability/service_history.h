#pragma once

#include "models/availability/history.h"

/* One random history of a service. `totals` are of the time from its `warm_up`-th fault to `faults`
 * later; `kept` is an instance's mean time up, and `outages` are an instance's mean too. */
FcTotals fc_simulate_service(const FcScenario *scenario, uint64_t seed, uint64_t stream,
                             int64_t warm_up, int64_t faults);

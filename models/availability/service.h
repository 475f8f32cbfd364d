#pragma once

#include "models/availability/availability.h"

/* An inference service of instances that fail apart from one another, and is up while enough are.
 * Its goodput is the share of its instances that are up. */

bool fc_solve_service(const FcScenario *scenario, FcAvailability *result, GError **error);

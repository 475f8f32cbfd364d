#pragma once

#include "base/error.h"
#include "sim/plan.h"

/* Seconds from the start of the run. */
typedef struct {
    double start;
    double end;
} FcSpan;

/* Runs the plan on SimGrid and returns each task's span, which the caller frees. `fold` changes
 * the speed and not the result. For one thread of the process only. */
FcSpan *fc_engine_run(const FcPlan *plan, bool fold, GError **error);

/* SimGrid's search for the links that an event touches is quadratic in a route's length. This
 * spares it, at a cost to runs of many short flows. It changes only the speed, and only before a
 * process's first run. */
void fc_engine_expect_long_routes(void);

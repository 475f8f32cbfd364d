#pragma once

#include "base/error.h"

/* Runs each of a list of points in a process of its own. A fresh process gives the same digits
 * whatever ran before, and its crash stops no other. They are forked, so the caller must not have
 * started SimGrid or any thread. */

typedef struct FcSweep FcSweep;

/* Called in the new process. A message that it sets is printed, and the process fails. */
typedef bool (*FcPointWork)(const FcSweep *sweep, int point, GError **error);

/* `points` holds ints. Shows a progress bar on a terminal. Fails only where no process can start.
 */
bool fc_run_workers(const FcSweep *sweep, FcPointWork work, const GArray *points, int workers,
                    GError **error);

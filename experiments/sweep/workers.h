#pragma once

#include "base/error.h"

/* Runs each of a list of points in a process of its own. A fresh process gives the same digits
 * whatever ran before, and its crash stops no other. They are forked, so the caller must not have
 * started SimGrid or any thread. */

typedef struct FcSweep FcSweep;

/* Called in the new process. It fails only if the system does, as when the disk is full. */
typedef bool (*FcPointWork)(const FcSweep *sweep, int point, GError **error);

/* `points` holds ints. Shows a progress bar on a terminal. Where `work` fails, its message is
 * printed and no further point is begun. */
bool fc_run_workers(const FcSweep *sweep, FcPointWork work, const GArray *points, int workers,
                    GError **error);

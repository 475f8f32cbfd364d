#pragma once

#include "cli/invocation.h"
#include "experiments/sweep/study.h"
#include "experiments/sweep/workers.h"

/* A study's point as flags, and its figures. */

extern const char *const FC_SWEPT_COMMAND_NAMES[];

struct FcSweep {
    const FcStudy *study;
    const char *store;
    const char *program_digest;
    const GPtrArray *keys; /* by point */
};

/* FcGivenFlag. An error names the study's line. */
GArray *fc_point_flags(const FcStudy *study, int point, GError **error);

/* A digest of the program, the commands, the flags and the files that they name. The caller frees
 * it. */
char *fc_point_key(const FcSweep *sweep, const GArray *flags, GHashTable *digests);

/* Runs the point, and stores its `figures`, `design` and `warnings`, or the `error` that refuses
 * it. */
bool fc_work_point(const FcSweep *sweep, int point, GError **error);

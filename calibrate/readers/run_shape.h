#pragma once

#include "calibrate/readers/evidence.h"

/* How many nodes a run had, and how many ranks on each. */

/* Why no row can describe the run's shape, or NULL. */
const char *fc_run_unusable_shape(const FcRun *run, const FcRunEvidence *evidence);

/* Whether the ranks listed cannot all have taken part in one `op` that gave these numbers. */
bool fc_run_contradicts_ranks(const FcRun *run, const FcRunEvidence *evidence, FcOp op);

/* Sets the nodes and ranks per node of `row`, whose collective is already set. */
bool fc_run_settle_shape(const FcRun *run, const FcRunEvidence *evidence, FcSource *source,
                         FcMeasurement *row, GError **error);

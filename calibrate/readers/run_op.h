#pragma once

#include "calibrate/readers/evidence.h"

/* Which collective a run timed. Sets of collectives have a bit for each FcOp. */

/* Reads "all_reduce_perf", "bin/alltoall_test" or "AllGather". */
bool fc_op_of_test(const char *name, FcOp *op);

/* The collectives whose test programs `line` names, unless it says that they have ended. */
unsigned fc_ops_of_programs(const char *line);

/* Why no collective of Fabricast's can be this run's, or NULL. The caller frees it. */
char *fc_run_unknown_op(const FcRun *run, const FcRunEvidence *evidence);

/* For a run that fc_run_unknown_op() passed. */
bool fc_run_settle_op(const FcRun *run, const FcRunEvidence *evidence, FcSource *source, FcOp *op,
                      GError **error);

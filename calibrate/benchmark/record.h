#pragma once

#include "calibrate/benchmark/trial.h"

/* The results file. Only the first process writes, and each call is flushed. */

/* Call it once NCCL has started, since NCCL adds its configuration files to the environment. */
bool fc_record_header(const FcBench *bench, GError **error);

bool fc_record_row(const FcBench *bench, const FcTrial *trial, const FcTiming *timing,
                   GError **error);

bool fc_record_end(const FcBench *bench, GError **error);

void fc_record_version(void);

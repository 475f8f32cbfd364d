#pragma once

#include "cli/flags/arguments.h"
#include "models/availability/overrides.h"

/* The flags that make a fault model, or change one. */

extern const FcFlag FC_FLAG_MTBF;
extern const FcFlag FC_FLAG_NODE_MTBF;
extern const FcFlag FC_FLAG_DETECTION;
extern const FcFlag FC_FLAG_TIER;
extern const FcFlag FC_FLAG_RESTART;
extern const FcFlag FC_FLAG_CHECKPOINT_COST;
extern const FcFlag FC_FLAG_CHECKPOINT_INTERVAL;
extern const FcFlag FC_FLAG_CHECKPOINT_LAG;
extern const FcFlag FC_FLAG_SPARES;
extern const FcFlag FC_FLAG_REPAIR;
extern const FcFlag FC_FLAG_CREWS;
extern const FcFlag FC_FLAG_INSTANCES;
extern const FcFlag FC_FLAG_NEEDED;
extern const FcFlag FC_FLAG_REDUNDANT_EXPERTS;
extern const FcFlag FC_FLAG_WEIBULL_SHAPE;
extern const FcFlag FC_FLAG_BURST;
extern const FcFlag FC_FLAG_REPAIR_SIGMA;

#define FC_FAULT_FLAGS                                                                             \
    &FC_FLAG_MTBF, &FC_FLAG_NODE_MTBF, &FC_FLAG_DETECTION, &FC_FLAG_TIER, &FC_FLAG_RESTART,        \
        &FC_FLAG_CHECKPOINT_COST, &FC_FLAG_CHECKPOINT_INTERVAL, &FC_FLAG_CHECKPOINT_LAG,           \
        &FC_FLAG_SPARES, &FC_FLAG_REPAIR, &FC_FLAG_CREWS, &FC_FLAG_INSTANCES, &FC_FLAG_NEEDED,     \
        &FC_FLAG_REDUNDANT_EXPERTS, &FC_FLAG_WEIBULL_SHAPE, &FC_FLAG_BURST, &FC_FLAG_REPAIR_SIGMA

/* The arguments must outlive the overrides. */
bool fc_read_fault_flags(const FcArguments *arguments, FcFaultOverrides *overrides, GError **error);

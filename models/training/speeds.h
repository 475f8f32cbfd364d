#pragma once

#include "platforms/catalogue.h"

#include <glib.h>

/* The parameters of compute. Those with a generation in their name stand in the order of
 * FcGeneration. docs/training.md says how each enters. */
typedef enum {
    FC_S_MATMUL_AMPERE,
    FC_S_MATMUL_HOPPER,
    FC_S_MATMUL_BLACKWELL,
    FC_S_MATMUL_ASCEND,
    FC_S_ATTENTION_AMPERE,
    FC_S_ATTENTION_HOPPER,
    FC_S_ATTENTION_BLACKWELL,
    FC_S_ATTENTION_ASCEND,
    FC_S_MATMUL_EDGE,
    FC_S_FP8,
    FC_S_MEMORY,
    FC_S_SCORE_BYTES,
    FC_S_RESIDUAL_BYTES,
    FC_S_ACTIVATION_BYTES,
    FC_S_LOGIT_BYTES,
    FC_S_ROUTING_BYTES,
    FC_S_WEIGHT_BYTES,
    FC_S_OPTIMIZER_BYTES,
    FC_S_LAYER_TIME,
    FC_S_SHARDED_SLOWDOWN,
    FC_S_TP_SHARE,
    FC_S_BACKGROUND_SHARE,
    FC_S_JITTER,
    FC_SPEED_COUNT
} FcSpeedId;

typedef struct {
    const char *name;
    double value; /* before any fit */
    double
        spread;   /* of the prior: one standard deviation of the logarithm; 0 if it is not fitted */
    bool is_rate; /* more of it is quicker */
    const char *meaning;
} FcSpeedInfo;

extern const FcSpeedInfo FC_SPEEDS[FC_SPEED_COUNT];

typedef struct {
    double value[FC_SPEED_COUNT];
} FcSpeeds;

/* The shipped fit. Errors are the 90th percentile of |ln(predicted / measured)|, held out. */
typedef struct {
    FcSpeeds speeds;
    double blind_error;
    double anchored_error;
    int most_gpus[FC_GENERATION_COUNT]; /* of a fitted run */
} FcSpeedFit;

FcSpeeds fc_speeds_before_fit(void);
const FcSpeedFit *fc_default_speeds(void);

/* The text of defaults.json, which the caller frees. */
GString *fc_speed_fit_print(const FcSpeedFit *fit);

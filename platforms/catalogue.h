#pragma once

#include <stdbool.h>

typedef enum { FC_AMPERE, FC_HOPPER, FC_BLACKWELL, FC_ASCEND, FC_GENERATION_COUNT } FcGeneration;
typedef enum { FC_SCALE_UP_SWITCH, FC_SCALE_UP_MESH } FcScaleUpKind;

/* Compute rates are dense. Bandwidths are per direction. */
typedef struct {
    FcGeneration generation;
    double bf16_flops;
    double fp8_flops; /* 0 without FP8 */
    double memory_bytes;
    double memory_bandwidth;
    FcScaleUpKind scale_up_kind;
    double scale_up_bandwidth; /* over all its links */
} FcAccelerator;

/* Both end with NULL. */
extern const char *const FC_GENERATION_NAMES[];
extern const char *const FC_CATALOGUE_NAMES[];

/* In the order of FC_CATALOGUE_NAMES. */
extern const FcAccelerator FC_CATALOGUE[];

#pragma once

#include "calibrate/benchmark/job.h"

#include <stdint.h>

/* Known numbers to send, and the check of what arrives. They are whole and small enough that a sum
 * of floats is exact in any order. */

typedef enum {
    FC_VALUES_TAGS,    /* differ by rank and place, for operations that only move data */
    FC_VALUES_ADDENDS, /* one rank's part of a sum */
    FC_VALUES_SUMS,    /* of every rank's addends */
} FcValueKind;

/* `count` numbers of a rank's sequence, from its `first` on. */
typedef struct {
    FcValueKind kind;
    int rank; /* unused for sums */
    int ranks;
    size_t first;
    size_t count;
} FcValues;

/* `buffer` is on the GPU, which is selected, or pinned on the host. */
bool fc_values_write(const FcGpu *gpu, FcValues values, float *buffer, GError **error);

/* Adds the count of numbers that differ to `*wrong`. */
bool fc_values_check(const FcGpu *gpu, FcValues values, const float *buffer, int64_t *wrong,
                     GError **error);

/* Copies in either direction, in order with the GPU's stream, and waits. */
bool fc_gpu_copy(const FcGpu *gpu, void *to, const void *from, size_t bytes, GError **error);

/* Fills a buffer on the GPU with NaN, so that a result which never arrives is wrong. */
bool fc_gpu_spoil(const FcGpu *gpu, void *buffer, size_t bytes, GError **error);

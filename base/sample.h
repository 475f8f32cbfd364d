#pragma once

#include <math.h>
#include <stdint.h>

/* An even sample of 0 to `count` - 1: one number from each of `taken` runs. Its place in the run
 * varies, as a fixed stride could fall in with the size of a leaf or the length of an axis. Samples
 * with another `series` take other places. */

typedef struct {
    int number;
    int stands_for; /* the length of its run; these add up to `count` */
} FcSample;

static inline FcSample fc_sample(int count, int taken, int series, int index) {
    const double golden_ratio = 1.618033988749895;
    const int first = (int)((int64_t)index * count / taken);
    const int length = (int)((index + 1LL) * count / taken) - first;
    const double place = fmod(((double)series * taken + index) * golden_ratio, 1);
    return (FcSample){first + (int)(length * place), length};
}

#pragma once

#include <stdint.h>

/* -1, 0 or 1, as a sort wants it, for numbers of any type. */
#define FC_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int fc_ceil_div(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
}

/* `/` and `%` of counts, for routing, which is otherwise bound by the divider: nearly every count
 * in a cluster is a power of two. */
static inline int fc_quotient(int dividend, int divisor) {
    return (divisor & (divisor - 1)) == 0 ? dividend >> __builtin_ctz((unsigned)divisor)
                                          : dividend / divisor;
}

static inline int fc_remainder(uint32_t dividend, int divisor) {
    return (int)((divisor & (divisor - 1)) == 0 ? dividend & ((uint32_t)divisor - 1)
                                                : dividend % (uint32_t)divisor);
}

/* The remainder that is never negative. */
static inline int fc_wrap(int64_t value, int modulus) {
    const int remainder = (int)(value % modulus);
    return remainder < 0 ? remainder + modulus : remainder;
}

/* 0 for anything below 2. */
static inline int fc_floor_log2(int64_t value) {
    return value < 2 ? 0 : 63 - __builtin_clzll((uint64_t)value);
}

static inline int fc_ceil_log2(int value) {
    return value < 2 ? 0 : fc_floor_log2(value - 1) + 1;
}

static inline int64_t fc_gcd(int64_t a, int64_t b) {
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Of counts; 1 where either is 0. */
static inline int64_t fc_lcm(int64_t a, int64_t b) {
    const int64_t common = fc_gcd(a, b);
    const int64_t multiple = common > 0 ? a / common * b : 0;
    return multiple > 0 ? multiple : 1;
}

#pragma once

#include <stdint.h>
#include <string.h>

/* Mixes `value` into `state`. The constants are SplitMix64's (Steele, Lea and Flood, 2014). */
static inline uint64_t fc_hash(uint64_t state, uint64_t value) {
    uint64_t x = (state ^ (state >> 29)) * 0x9e3779b97f4a7c15ULL + value + 1;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
}

static inline uint64_t fc_hash_real(uint64_t state, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return fc_hash(state, bits);
}

#pragma once

#include <stddef.h>
#include <stdint.h>

/* The layouts in which NCCL 2.21 to 2.30 look for a tuner. Every function returns 0 for success. */

typedef void (*FcNcclLogger)(int level, unsigned long flags, const char *file, int line,
                             const char *format, ...);

typedef int (*FcTunerStart)(size_t ranks, size_t nodes, FcNcclLogger logger, void **context);
typedef int (*FcTunerStartV5)(void **context, uint64_t communicator, size_t ranks, size_t nodes,
                              FcNcclLogger logger, void *domains, void *constants);
typedef int (*FcTunerChooseV4)(void *context, int collective, size_t bytes, int piped,
                               float **costs, int algorithms, int protocols, int registered,
                               int *channels);
typedef int (*FcTunerEnd)(void *context);

typedef struct {
    const char *name;
    FcTunerStart start;
    int (*choose)(void *context, int collective, size_t bytes, int has_collnet, int has_nvls,
                  int piped, int *algorithm, int *protocol, int *channels);
    FcTunerEnd end;
} FcTunerV2;

typedef struct {
    const char *name;
    FcTunerStart start;
    int (*choose)(void *context, int collective, size_t bytes, int piped, float **costs,
                  int algorithms, int protocols, int *channels);
    FcTunerEnd end;
} FcTunerV3;

typedef struct {
    const char *name;
    FcTunerStart start;
    FcTunerChooseV4 choose;
    FcTunerEnd end;
} FcTunerV4;

typedef struct {
    const char *name;
    FcTunerStartV5 start;
    FcTunerChooseV4 choose;
    FcTunerEnd end;
} FcTunerV5;

typedef struct {
    const char *name;
    FcTunerStartV5 start;
    FcTunerChooseV4 choose;
    FcTunerEnd end;
    void (*size_chunks)(void); /* optional, and left NULL */
} FcTunerV6;

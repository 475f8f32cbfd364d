#pragma once

#include "calibrate/readers/source.h"

/* One kind of measurement file. */
typedef struct {
    const char *name;
    bool (*recognises)(const char *text);
    bool (*read)(FcSource *source, const char *text, GError **error);
} FcReader;

extern const FcReader FC_READER_BENCH_LOG;
extern const FcReader FC_READER_NCCL_LOG;
extern const FcReader FC_READER_NCCL_JSON;
extern const FcReader FC_READER_HCCL_LOG;
extern const FcReader FC_READER_CSV;

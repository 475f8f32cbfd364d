#pragma once

#include "models/collectives/op.h"

#include <stdint.h>

/* A file with a line that begins so is never read as measurements. The reason follows. */
#define FC_NOT_MEASUREMENTS "# fabricast: not for calibration: "

/* One timed collective. */
typedef struct {
    FcOp op;
    int nodes;
    int per_node;
    int64_t bytes;  /* as nccl-tests' size column */
    double seconds; /* the out-of-place time */
    FcAlgo algo;    /* FC_ALGO_AUTO where the library chose */
    FcProto proto;  /* FC_PROTO_AUTO likewise */
    int channels;   /* 0 likewise */
    const char *file;
    int line;
} FcMeasurement;

/* What the user says of files that do not say it themselves. */
typedef struct {
    bool has_op;
    FcOp op;
    int nodes;    /* 0: not given */
    int per_node; /* 0: not given */
} FcMeasurementHints;

typedef struct {
    GArray *rows;        /* FcMeasurement, in the order read */
    GPtrArray *warnings; /* strings: what was left out, and why */
    GStringChunk *names; /* owns each row's `file` */
} FcMeasurements;

FcMeasurements *fc_measurements_new(void);
void fc_measurements_free(FcMeasurements *measurements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcMeasurements, fc_measurements_free)

/* Adds the rows of a benchmark log or measurement CSV, recognised by content, or of every such file
 * under a folder. `hints` may be NULL. It adds at least one row, or fails and adds nothing. */
bool fc_measurements_read(FcMeasurements *measurements, const char *path,
                          const FcMeasurementHints *hints, GError **error);

#pragma once

#include "base/embedded.h"
#include "models/training/job.h"

extern const FcEmbeddedFile FC_STOCK_JOBS[];

/* `source` is a stock name or a path. `overrides` ("parallel.tp=4") ends with NULL, or is NULL. The
 * job is valid by itself; whether its layout suits a number of GPUs is for layout.h to say. */
bool fc_job_load(const char *source, const char *const *overrides, FcJob *job, GError **error);

/* `origin` names the text in messages. */
bool fc_job_parse(const char *text, const char *origin, const char *const *overrides, FcJob *job,
                  GError **error);

/* Whether an override names an element of a job, and not of a cluster. */
bool fc_job_takes_override(const char *assignment);

/* The file's text, which the caller frees. */
GString *fc_job_print(const FcJob *job);

typedef struct {
    const char *element;
    int phase; /* counted from 1; 0 outside the phases */
    const char *name;
    char *value;
} FcJobAttribute;

/* What fc_job_print() writes below <job>, in order, as FcJobAttribute. The caller unrefs it. */
GArray *fc_job_attributes(const FcJob *job);

#pragma once

#include "base/error.h"

/* What a diagnosis has found. */

/* From the least to the most. The last two make the exit status 1. */
typedef enum { FC_SEVERITY_INFO, FC_SEVERITY_WARNING, FC_SEVERITY_ERROR } FcSeverity;

typedef struct {
    const char *file;
    int64_t line;     /* 0 where it has none */
    const char *host; /* or NULL */
    int rank;         /* or -1 */
    const char *text; /* the line, or the figures */
} FcEvidence;

typedef struct {
    const char *rule;    /* like "gpudirect-off" */
    const char *subject; /* sightings of one rule and subject are one finding; may be NULL */
    FcSeverity severity;
    const char *cause;
    const char *advice;
    FcEvidence evidence;
} FcSighting;

typedef struct FcFindings FcFindings;

/* Copies what it keeps. */
void fc_findings_add(FcFindings *findings, const FcSighting *sighting);

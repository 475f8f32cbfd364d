#pragma once

#include "experiments/check/baseline.h"
#include "experiments/check/file.h"

/* Sets the results of a check's cases against their limits and the baseline. */

typedef enum {
    FC_FINDING_LIMIT,    /* no baseline can mend these two */
    FC_FINDING_RESULT,   /* a job does not fit, or a rule finds no row or figure */
    FC_FINDING_BASELINE, /* a file, case, row or figure is on one side only */
    FC_FINDING_TRACKED,
} FcFindingKind;

extern const char *const FC_FINDING_KIND_NAMES[];

typedef struct {
    FcFindingKind kind;
    char *case_name; /* NULL for the whole file */
    char *row;       /* these three may be NULL */
    char *figure;
    char *basis;
    char *subject;    /* within its case: "linearity where gpus=1024 is at least 0.95" */
    json_t *expected; /* never NULL, but may be null */
    json_t *actual;
    double change;    /* actual / expected - 1, or NaN */
    double tolerance; /* NaN unless tracked */
    char *verdict;    /* "ok", or what is wrong */
    bool passed;
    bool improved; /* beyond the tolerance */
    bool updated;  /* it passes only because the baseline is rewritten */
} FcFinding;

typedef struct {
    char *name;
    char *before; /* either is NULL where the input is absent */
    char *after;
    GPtrArray *cases; /* their names */
} FcInputChange;

typedef struct {
    GPtrArray *findings; /* FcFinding; those of a case lie together */
    GPtrArray *changes;  /* FcInputChange */
    GPtrArray *warnings;
    GPtrArray *fresh;          /* the baseline that these results make */
    const GPtrArray *baseline; /* NULL where there is none */
    bool updating;
} FcJudgement;

FcJudgement *fc_judgement_new(const GPtrArray *baseline, bool updating);
void fc_judgement_free(FcJudgement *judgement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcJudgement, fc_judgement_free)

/* `rows` are the command's results; `inputs` as inputs.h makes them. */
void fc_judge_case(FcJudgement *judgement, const FcCase *spec, const json_t *rows, json_t *inputs);

/* After the last case: finds those that only the baseline has, or that there is no baseline. */
void fc_judge_rest(FcJudgement *judgement);

/* "nic.bandwidth: 400Gb/s -> 200Gb/s". The caller frees it. */
char *fc_input_change_text(const FcInputChange *change);

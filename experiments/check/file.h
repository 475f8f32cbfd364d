#pragma once

#include "experiments/check/figures.h"

/* A check file. docs/ci-gate.md gives the format. */

typedef enum { FC_RULE_TRACK, FC_RULE_AT_LEAST, FC_RULE_AT_MOST } FcRuleKind;

typedef struct {
    FcRuleKind kind;
    char *figure;
    char *where_text; /* as written; "" for every row */
    GStrv where;      /* for fc_row_meets() */
    double tolerance; /* a share of the baseline's value */
    double margin;    /* in the figure's unit; the wider of the two holds */
    double bound;     /* of a limit */
} FcRule;

typedef struct {
    char *name;
    long line;
    FcCaseCommand command;
    GStrv words;
    GPtrArray *rules; /* FcRule, at least one */
} FcCase;

typedef struct {
    char *path;
    char *folder;
    char *baseline_path;
    GPtrArray *cases; /* FcCase, at least one */
} FcCheckFile;

FcCheckFile *fc_check_file_load(const char *path, GError **error);
void fc_check_file_free(FcCheckFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcCheckFile, fc_check_file_free)

/* Puts the case's place before the message already in `error`, and is false. */
bool fc_case_blame(const FcCheckFile *file, const FcCase *spec, GError **error);

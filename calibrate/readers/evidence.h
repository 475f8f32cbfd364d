#pragma once

#include "calibrate/readers/run.h"

/* What the rows of a run show when taken together. */
typedef struct {
    int line;   /* of the first row */
    int shares; /* size over count: the ranks, or 1 where the count is whole; 0 if unknown */
    double least_factor; /* bounds on busbw over algbw */
    double most_factor;
    FcCellUse redop;
    FcCellUse root;
    bool checked_in_place;
    bool checked_only_out_of_place;
} FcRunEvidence;

typedef struct {
    int least;
    int most; /* below `least` when no count fits */
} FcRankRange;

/* The run has at least one row. */
FcRunEvidence fc_evidence_gather(const FcRun *run);

bool fc_evidence_allows_factor(const FcRunEvidence *evidence, double factor);

/* The rank counts with which `op` would print these numbers. */
FcRankRange fc_evidence_ranks(const FcRunEvidence *evidence, FcOp op);

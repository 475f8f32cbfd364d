#include "calibrate/readers/evidence.h"

#include <math.h>

/* Keeps a bound that is met exactly from being lost to floating point. */
#define FACTOR_MARGIN 1e-9

static void narrow_factor(FcRunEvidence *evidence, FcPrinted algbw, FcPrinted busbw) {
    if (algbw.value > algbw.slack) {
        const double least = (busbw.value - busbw.slack) / (algbw.value + algbw.slack);
        const double most = (busbw.value + busbw.slack) / (algbw.value - algbw.slack);
        evidence->least_factor = fmax(evidence->least_factor, least - FACTOR_MARGIN);
        evidence->most_factor = fmin(evidence->most_factor, most + FACTOR_MARGIN);
    }
}

FcRunEvidence fc_evidence_gather(const FcRun *run) {
    const FcRunRow *first = &g_array_index(run->rows, FcRunRow, 0);
    FcRunEvidence evidence = {
        .line = first->line, .most_factor = INFINITY, .redop = first->redop, .root = first->root};
    for (guint i = 0; i < run->rows->len; i++) {
        const FcRunRow *row = &g_array_index(run->rows, FcRunRow, i);
        narrow_factor(&evidence, row->algbw, row->busbw);
        if (row->share_bytes > 0 && row->bytes % row->share_bytes == 0) {
            evidence.shares = (int)MIN(row->bytes / row->share_bytes, FC_SOURCE_MOST_RANKS);
        }
        evidence.checked_in_place |= row->checked_in_place;
        evidence.checked_only_out_of_place |= row->checked && row->in_place_check_skipped;
    }
    return evidence;
}

bool fc_evidence_allows_factor(const FcRunEvidence *evidence, double factor) {
    return factor >= evidence->least_factor && factor <= evidence->most_factor;
}

/* Solves factor = 2 (n - 1) / n. */
static double all_reduce_ranks(double factor) {
    return factor < 2 ? fmin(2 / (2 - factor), FC_SOURCE_MOST_RANKS) : FC_SOURCE_MOST_RANKS;
}

FcRankRange fc_evidence_ranks(const FcRunEvidence *evidence, FcOp op) {
    if (evidence->shares > 1) {
        return (FcRankRange){evidence->shares, evidence->shares};
    }
    if (op == FC_OP_ALL_REDUCE) {
        return (FcRankRange){(int)ceil(all_reduce_ranks(evidence->least_factor)),
                             (int)floor(all_reduce_ranks(evidence->most_factor))};
    }
    return (FcRankRange){1, FC_SOURCE_MOST_RANKS};
}

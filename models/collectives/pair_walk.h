#pragma once

#include "models/collectives/algorithms/schedule.h"

/* Routes the pairs of an all-pairs pattern one by one, on all cores. All that a GPU relays to one
 * rank takes one way over the fabric, which is walked once, without the hops to that GPU. */

typedef enum { FC_WALK_WITHIN_ISLANDS, FC_WALK_ALL_AT_ONCE, FC_WALK_ROUND_BY_ROUND } FcWalkKind;

typedef struct {
    FcWalkKind kind;
    const bool *odd; /* by island; within islands, its pairs with all others are walked too */
    double share;    /* of the pairs in different islands; below 1, a sample stands for them all */
} FcPairWalk;

/* Adds subflows to `weights`, by link. `round_seconds` is as in FcPatternTraffic. */
bool fc_walk_pairs(const FcSchedule *schedule, const FcPattern *pattern, FcPairWalk walk,
                   int64_t *weights, double *round_seconds, GError **error);

/* The pairs that are walked from one node to another in a different island. */
int fc_walks_between_nodes(const FcCommunicator *comm, const FcPattern *pattern);

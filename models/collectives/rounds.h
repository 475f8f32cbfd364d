#pragma once

#include "models/collectives/algorithms/schedule.h"
#include "platforms/route.h"

/* How long the fabric takes over an all-to-all in rounds. Collisions average out over all peers but
 * not over one round's, so this can be far longer than the busiest link's total. */

/* One round's messages. Each thread has its own. */
typedef struct FcRound FcRound;

FcRound *fc_round_new(const FcSchedule *schedule, const FcPattern *pattern);
void fc_round_free(FcRound *round);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcRound, fc_round_free)

typedef struct {
    int from; /* ranks */
    int to;
    int slot;    /* its turn within the round, times the copies, plus its copy where those differ */
    bool relays; /* it stands also for what the other ranks of its node relay through it */
} FcRoundMessage;

/* `load` is the subflows on each link of the path. */
void fc_round_add(FcRound *round, FcRoundMessage message, int load, const FcPath *path);

/* Empties the round, which `stands_for` so many. Adds its loads to `weights`, by link, and each
 * rank's time, in seconds at wire rate for each byte of a subflow, to `seconds`. */
void fc_round_close(FcRound *round, int stands_for, int64_t *weights, double *seconds);

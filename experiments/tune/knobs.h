#pragma once

#include "experiments/tune/trial.h"

/* The settings that hold for a whole job. */

/* Tries one change after another, and keeps those that gain clearly and make no size of a
 * collective slower. `tunables` and `*best` come as the baseline's; the first must own an array of
 * rules. */
bool fc_turn_knobs(const FcWorkload *workload, FcTunables *tunables, FcTuningTrial **best,
                   GStringChunk *texts, GError **error);

/* Likewise for the order in which a job lays its groups on the hardware. */
bool fc_choose_rank_order(const FcWorkload *workload, FcTunables *tunables, FcTuningTrial **best,
                          GError **error);

/* Whether the library lets a user choose this for the call. */
bool fc_can_force(const FcCall *call);

#pragma once

#include "models/collectives/network.h"
#include "sim/tally.h"

/* Adds the link loads of an all-pairs lane to `loads`, and to `kinds` an FcEdgeKind for each way
 * from rank 0, with no crowding. */
bool fc_all_pairs_load(FcNetwork *network, const FcSchedule *schedule, const FcLane *lane,
                       FcTally *loads, GArray *kinds, GError **error);

#pragma once

#include "models/availability/fleet.h"

/* Figures that make a fault model, or change one, as their user wrote them. */

typedef enum {
    FC_SET_MTBF,
    FC_SET_NODE_MTBF,
    FC_SET_DETECTION,
    FC_SET_TIER,
    FC_SET_RESTART,
    FC_SET_CHECKPOINT_COST,
    FC_SET_CHECKPOINT_INTERVAL,
    FC_SET_CHECKPOINT_LAG,
    FC_SET_SPARES,
    FC_SET_REPAIR,
    FC_SET_CREWS,
    FC_SET_INSTANCES,
    FC_SET_NEEDED,
    FC_SET_REDUNDANT_EXPERTS,
    FC_SET_WEIBULL_SHAPE,
    FC_SET_BURST,
    FC_SET_REPAIR_SIGMA,
    FC_SET_COUNT
} FcFaultFigure;

/* It starts as zeros, and borrows its texts. */
typedef struct {
    const char *texts[FC_SET_COUNT]; /* NULL where not given */
    const char *tiers[FC_MOST_RECOVERIES];
    int tier_count;
} FcFaultOverrides;

/* `name` is like "checkpoint-cost". Only "tier" may come again. */
bool fc_fault_overrides_add(FcFaultOverrides *overrides, const char *name, const char *text,
                            GError **error);

static inline bool fc_overridden(const FcFaultOverrides *overrides, FcFaultFigure figure) {
    return overrides->texts[figure] != NULL;
}

/* A model without classes gets one, which takes a node. */
bool fc_override_faults(const FcFaultOverrides *overrides, const FcFleet *fleet,
                        FcFaultModel *model, GError **error);

/* Refuses figures of repairs in a model that has none. `also` names one more such, or is NULL. */
bool fc_check_repair_figures(const FcFaultOverrides *overrides, const char *also,
                             const FcFaultModel *model, GError **error);

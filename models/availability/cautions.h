#pragma once

#include "models/availability/availability.h"
#include "models/availability/overrides.h"

/* What a scenario was made from. */
typedef struct {
    const FcPlatform *platform; /* or NULL */
    const FcFaultOverrides *overrides;
    const GArray *sources; /* FcFigureSource */
    bool from_trace;
} FcFaultOrigin;

/* Adds a line for each thing that the scenario leaves out, assumes or makes no use of. */
void fc_warn_of_scenario(const FcScenario *scenario, const FcFaultOrigin *origin,
                         const FcAvailability *solved, GPtrArray *warnings);

#pragma once

#include "platforms/platform.h"

/* A platform holds no latencies, so the caller gives them. */
typedef struct {
    double scale_up; /* from one accelerator to another */
    double network;  /* from NIC to NIC, without the switches */
    double each_switch;
} FcSimgridLatencies;

/* SimGrid platform XML 4.1, with a host for each accelerator of a live node. `hosts` gets their
 * names, a line each, in rank order. What does not carry over goes to `warnings` and into a
 * comment. NULL where the platform is too large. */
GString *fc_simgrid_export(const FcPlatform *platform, FcSimgridLatencies latencies, GString *hosts,
                           GPtrArray *warnings, GError **error);

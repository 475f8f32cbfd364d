#pragma once

#include "platforms/platform.h"

/* Applies "PART=FACTOR", which scales a part's bandwidth in both directions; 0 is dead. Factors on
 * one link multiply. */
bool fc_platform_degrade(FcPlatform *platform, const char *assignment, GError **error);

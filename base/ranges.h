#pragma once

#include "base/error.h"

/* Appends the ints of a list such as "0-3,8", "node0,node5" or "node[0-3,8]" (for the stem "node"),
 * in the order written. Each must be below `count`, and none may come twice. */
bool fc_parse_ranges(const char *text, const char *stem, int count, GArray *numbers,
                     GError **error);

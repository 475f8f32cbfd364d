#pragma once

#include "base/error.h"

#include <fabricast.h>

/* The public error for `cause`, which it frees. NULL for NULL. */
fabricast_error *fc_public_error(GError *cause);

/* Sets `error` as FABRICAST_MISUSE, and is false. */
#define fc_fail_misuse(error, ...) (g_set_error((error), fc_misuse_quark(), 0, __VA_ARGS__), false)
GQuark fc_misuse_quark(void);

#define fc_require(argument, error)                                                                \
    ((argument) != NULL || fc_fail_misuse(error, "'%s' must not be NULL", #argument))

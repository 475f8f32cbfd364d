#pragma once

#include "base/error.h"

/* Slurm's host lists, like "dgx[001-016,020],login1". */

/* The names in the order written, with their zero padding; at most 2^20. Free with g_strfreev(). */
GStrv fc_hostlist_expand(const char *list, GError **error);

/* A list that expands to `names`, in their order. `names` ends with NULL. The caller frees it. */
char *fc_hostlist_compress(const char *const *names);

/* Only letters, digits, '.', '_' and an inner '-', so that it is safe in a script. */
bool fc_is_host_name(const char *name);

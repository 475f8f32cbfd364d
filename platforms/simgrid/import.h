#pragma once

#include "base/error.h"

/* Translates a SimGrid platform into the text of a cluster file, which the caller frees, and adds
 * warnings for what is lost or assumed. Any other text leaves `translated` as it is. The overrides
 * are not applied, but the cables are laid to suit them. */
bool fc_simgrid_import(const char *text, const char *origin, const char *const *overrides,
                       char **translated, GPtrArray *warnings, GError **error);

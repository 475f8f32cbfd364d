#pragma once

#include "base/error.h"

/* The paths of the regular files in a folder and below it, in order of name, without hidden ones.
 * Any other path gives itself. A folder below that cannot be opened adds a line to `warnings`. */
GPtrArray *fc_files_under(const char *path, GPtrArray *warnings, GError **error);

/* Adds one line that counts and names the files of `folder` that no reader took, if there are any.
 */
void fc_warn_of_unknown_files(const char *folder, const GPtrArray *paths, GPtrArray *warnings);

#pragma once

#include "cli/flags/arguments.h"

extern const FcFlag FC_FLAG_FORMAT;

/* Checks every FC_WRITTEN file before the work begins: it has a folder, and is no operand, no
 * FC_READ file and no other output. Only `results` may be "-", for standard output. */
bool fc_check_outputs(const FcArguments *arguments, const FcFlag *results, GError **error);

/* Fails if an output would replace `path`. For an input that the command line does not name. */
bool fc_spare_input(const FcArguments *arguments, const char *path, GError **error);

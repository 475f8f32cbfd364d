#pragma once

#include "base/error.h"

/* What a program on PATH prints, if it ends well within `seconds`; else NULL, and the error says in
 * a few words why. The caller frees it. */
char *fc_capture_output(const char *command, double seconds, GError **error);

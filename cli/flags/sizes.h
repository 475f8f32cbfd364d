#pragma once

#include "cli/flags/arguments.h"

extern const FcFlag FC_FLAG_SIZE;
extern const FcFlag FC_FLAG_MIN;
extern const FcFlag FC_FLAG_MAX;
extern const FcFlag FC_FLAG_FACTOR;

#define FC_SIZE_FLAGS &FC_FLAG_SIZE, &FC_FLAG_MIN, &FC_FLAG_MAX, &FC_FLAG_FACTOR

bool fc_sizes_given(const FcArguments *arguments);

/* int64_t, at least one. */
GArray *fc_read_sizes(const FcArguments *arguments, GError **error);

#pragma once

#include "base/error.h"

/* The whole of a user's file or pipe, however it was saved: as base/input.h reads it and
 * base/text.h tidies it. Up to 256 MiB of text. The caller frees it. */
char *fc_file_read_text(const char *path, GError **error);

/* Fails where `path` is a folder, or lies in none. */
bool fc_file_check_place(const char *path, GError **error);

/* Fails also where this user may not replace it. */
bool fc_file_check_writable(const char *path, GError **error);

/* Replaces `path` whole, or leaves it as it was and nothing beside it, even at a signal. Links are
 * followed and permissions kept. Devices, pipes and the likes of /dev/stdout are written in place.
 * One thread may write at a time. */
bool fc_file_write(const char *path, const GString *text, GError **error);

/* The same, and whoever may read it may run it. */
bool fc_file_write_script(const char *path, const GString *text, GError **error);

/* Whether both are one regular file, by whatever names, or would be once it is written. */
bool fc_same_file(const char *a, const char *b);

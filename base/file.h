#pragma once

#include "base/error.h"

/* The whole of a user's text file as UTF-8 with '\n' line ends, however it was saved: gzipped or
 * not; UTF-8, UTF-16 or Windows-1252; with or without a BOM; CRLF or CR. Up to 256 MiB of text.
 * The caller frees it. */
char *fc_file_read_text(const char *path, GError **error);

/* Fails where `path` is a folder, or lies in none. */
bool fc_file_check_place(const char *path, GError **error);

/* Replaces `path` whole or leaves it as it was. Devices and pipes are written in place. */
bool fc_file_write(const char *path, const GString *text, GError **error);

/* Whether both are one regular file, by whatever names, or would be once it is written. */
bool fc_same_file(const char *a, const char *b);

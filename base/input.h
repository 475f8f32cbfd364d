#pragma once

#include "base/error.h"

/* A user's file or pipe as a stream, in bounded memory: unzipped, turned from UTF-16 into UTF-8,
 * and without a BOM. All else comes as it is, so binary files can be recognised. */
typedef struct FcInput FcInput;

/* How much of a pipe can be read more than once. */
enum { FC_KEPT_PIPE_BYTES = 64 << 20 };

/* From now on a pipe gives every reader the same text, as a file does. It is for a program that
 * runs one command, in one thread. */
void fc_input_keep_pipes(void);

/* Whether `path` is there, and is neither a file nor a folder. */
bool fc_is_pipe(const char *path);

/* Fails with a remedy for a folder, and for what is packed or encoded in some other way. */
FcInput *fc_input_open(const char *path, GError **error);
void fc_input_close(FcInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcInput, fc_input_close)

/* Fills `room` bytes unless the input ends or fails first. */
size_t fc_input_read(FcInput *input, char *buffer, size_t room);

/* Fails if reading has stopped short of the end. */
bool fc_input_check(const FcInput *input, GError **error);

/* Up to `most` of the first bytes. Damage is an error only where it leaves nothing. */
GString *fc_input_head(const char *path, size_t most, GError **error);

#pragma once

#include "calibrate/diagnosis/examiner.h"

/* The regular files in a folder and below it, in order of name, without hidden ones. Any other
 * path gives itself. */
GPtrArray *fc_files_under(const char *path);

/* Hands each file, or each one in a folder, to its examiners, and appends its path to `read`. The
 * report's preface says how many there were of each kind. `paths` ends with NULL. */
bool fc_examine(const FcExamination *examination, const char *const *paths, GPtrArray *read,
                GError **error);

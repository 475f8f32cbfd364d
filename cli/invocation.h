#pragma once

#include "cli/command.h"

/* Commands that other commands run: a comparison's sides, a sweep's points, a check's cases. */

typedef struct {
    const FcFlag *flag; /* flags of one name are one flag, whichever command has them */
    char *value;        /* NULL for a switch */
} FcGivenFlag;

/* Of FcGivenFlag, which it frees. */
GArray *fc_flag_list_new(void);
GArray *fc_flag_list_copy(const GArray *list);

/* It replaces an earlier value, unless the flag repeats. */
void fc_flag_list_add(GArray *list, const FcFlag *flag, const char *value);

/* The latest value, "" for a switch, or NULL. */
const char *fc_flag_list_find(const GArray *list, const char *name);

/* Adds what `arguments` give for these flags, which end with NULL. */
void fc_flag_list_add_given(GArray *list, const FcArguments *arguments, const FcFlag *const *flags);

/* Adds words of a file in `folder`, from where its inputs are looked for. Each must be a flag that
 * one of `commands` has and that writes no file. Both lists end with NULL. */
bool fc_flag_list_add_words(GArray *list, const FcCommand *const *commands,
                            const char *const *words, const char *folder, GError **error);

/* NULL where it has none of that name. */
const FcFlag *fc_command_flag(const FcCommand *command, const char *name);

/* Runs the command with those of the flags that it has, and prints nothing. */
FcReport *fc_invoke(const FcCommand *command, const GArray *list, GError **error);

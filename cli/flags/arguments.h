#pragma once

#include "base/units.h"

typedef enum {
    FC_ONCE,
    FC_REPEATED,
    FC_READ,    /* once; names a file that no output may replace */
    FC_WRITTEN, /* once; names a file that the command writes */
} FcFlagUse;

/* A flag is one constant, which is also the key to its value. */
typedef struct {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its name in the help; NULL for a switch */
    const char *help;
    FcFlagUse use;
} FcFlag;

typedef struct FcArguments FcArguments;

/* `flags` ends with NULL. `words` are those after the command's name, and end with NULL. */
FcArguments *fc_arguments_parse(const FcFlag *const *flags, const char *const *words,
                                GError **error);
void fc_arguments_free(FcArguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcArguments, fc_arguments_free)

/* As given to fc_arguments_parse(), which does not copy them. */
const FcFlag *const *fc_known_flags(const FcArguments *arguments);

/* Both end with NULL, and may be empty. */
const char *const *fc_operands(const FcArguments *arguments);
const char *const *fc_flag_texts(const FcArguments *arguments, const FcFlag *flag);

bool fc_flag_given(const FcArguments *arguments, const FcFlag *flag);

/* NULL when absent. */
const char *fc_flag_text(const FcArguments *arguments, const FcFlag *flag);

/* An absent flag leaves the value as it is. Errors name the flag. */
bool fc_flag_int(const FcArguments *arguments, const FcFlag *flag, int least, int most, int *value,
                 GError **error);
bool fc_flag_size(const FcArguments *arguments, const FcFlag *flag, int64_t *bytes, GError **error);
bool fc_flag_quantity(const FcArguments *arguments, const FcFlag *flag, FcQuantity quantity,
                      double *value, GError **error);
bool fc_flag_choice(const FcArguments *arguments, const FcFlag *flag, const char *const *names,
                    int *index, GError **error);

/* Adds a warning for each of `flags`, which end with NULL, that is given: "--NAME changes nothing
 * WHERE". */
void fc_warn_of_idle_flags(const FcArguments *arguments, const FcFlag *const *flags,
                           const char *where, GPtrArray *warnings);
#define FC_FLAGS(...) ((const FcFlag *const[]){__VA_ARGS__, NULL})

/* Puts the flag's name before the message already in `error`, and is false. */
bool fc_flag_blame(const FcFlag *flag, GError **error);

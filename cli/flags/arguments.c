#include "cli/flags/arguments.h"

#include "base/names.h"
#include "base/report.h"

#include <string.h>

typedef struct {
    const FcFlag *flag;
    char **texts;
    gboolean on;
} Given;

struct FcArguments {
    const FcFlag *const *flags;
    Given *given;
    guint count;
    char **operands;
};

static const char *const NOTHING[] = {NULL};

void fc_arguments_free(FcArguments *arguments) {
    for (guint i = 0; i < arguments->count; i++) {
        g_strfreev(arguments->given[i].texts);
    }
    g_strfreev(arguments->operands);
    g_free(arguments->given);
    g_free(arguments);
}

/* GLib's own message for an unknown flag has no suggestion. */
static bool advise(const FcFlag *const *flags, const GError *cause, GError **error) {
    const char *word = strstr(cause->message, " -");
    if (cause->code != G_OPTION_ERROR_UNKNOWN_OPTION || word == NULL) {
        return fc_fail(error, "%s; --help lists the flags and their values", cause->message);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (; *flags != NULL; flags++) {
        g_ptr_array_add(names, g_strconcat("--", (*flags)->name, NULL));
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *name = g_strndup(word + 1, strcspn(word + 1, "="));
    g_autofree char *advice = fc_name_advice(name, (const char *const *)names->pdata);
    return fc_fail(error, "unknown flag %s; %s", name, advice);
}

/* GLib drops the value of a switch, so --no-pxn=0 would turn it on. */
static bool check_switch(const FcFlag *flag, const char *const *words, GError **error) {
    g_autofree char *with_value = g_strdup_printf("--%s=", flag->name);
    for (; *words != NULL; words++) {
        if (g_str_has_prefix(*words, with_value)) {
            return fc_fail(error, "--%s takes no value; give it alone, or leave it out",
                           flag->name);
        }
    }
    return true;
}

static bool check_values(const FcArguments *arguments, const char *const *words, GError **error) {
    for (guint i = 0; i < arguments->count; i++) {
        const FcFlag *flag = arguments->given[i].flag;
        const char *const *texts = fc_flag_texts(arguments, flag);
        if (arguments->given[i].on && !check_switch(flag, words, error)) {
            return false;
        }
        if (flag->use != FC_REPEATED && texts[0] != NULL && texts[1] != NULL) {
            return fc_fail(error, "--%s is given more than once; keep one", flag->name);
        }
        /* Most often a shell variable that is not set. */
        if (g_strv_contains(texts, "")) {
            return fc_fail(error, "--%s is empty; give it a value, or leave it out", flag->name);
        }
    }
    return true;
}

FcArguments *fc_arguments_parse(const FcFlag *const *flags, const char *const *words,
                                GError **error) {
    g_autoptr(FcArguments) arguments = g_new0(FcArguments, 1);
    arguments->flags = flags;
    while (flags[arguments->count] != NULL) {
        arguments->count++;
    }
    arguments->given = g_new0(Given, arguments->count);
    /* Values are taken as file names, which no locale converts. */
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, arguments->count + 2);
    for (guint i = 0; i < arguments->count; i++) {
        Given *given = &arguments->given[i];
        const bool is_switch = flags[i]->value == NULL;
        given->flag = flags[i];
        entries[i] =
            (GOptionEntry){.long_name = flags[i]->name,
                           .short_name = flags[i]->letter,
                           .arg = is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                           .arg_data = is_switch ? (gpointer)&given->on : (gpointer)&given->texts};
    }
    entries[arguments->count] = (GOptionEntry){.long_name = G_OPTION_REMAINING,
                                               .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                               .arg_data = &arguments->operands};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "fabricast");
    for (const char *const *word = words; *word != NULL; word++) {
        g_strv_builder_add(builder, *word);
    }
    g_auto(GStrv) line = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    const bool parsed = g_option_context_parse_strv(context, &line, &cause)
                            ? check_values(arguments, words, error)
                            : advise(flags, cause, error);
    return parsed ? g_steal_pointer(&arguments) : NULL;
}

static const Given *find(const FcArguments *arguments, const FcFlag *flag) {
    for (guint i = 0; i < arguments->count; i++) {
        if (arguments->given[i].flag == flag) {
            return &arguments->given[i];
        }
    }
    return NULL;
}

const FcFlag *const *fc_known_flags(const FcArguments *arguments) {
    return arguments->flags;
}

const char *const *fc_operands(const FcArguments *arguments) {
    return arguments->operands != NULL ? (const char *const *)arguments->operands : NOTHING;
}

const char *const *fc_flag_texts(const FcArguments *arguments, const FcFlag *flag) {
    const Given *given = find(arguments, flag);
    return given != NULL && given->texts != NULL ? (const char *const *)given->texts : NOTHING;
}

bool fc_flag_given(const FcArguments *arguments, const FcFlag *flag) {
    const Given *given = find(arguments, flag);
    return given != NULL && (given->on || given->texts != NULL);
}

const char *fc_flag_text(const FcArguments *arguments, const FcFlag *flag) {
    return fc_flag_texts(arguments, flag)[0];
}

void fc_warn_of_idle_flags(const FcArguments *arguments, const FcFlag *const *flags,
                           const char *where, GPtrArray *warnings) {
    for (; *flags != NULL; flags++) {
        if (fc_flag_given(arguments, *flags)) {
            fc_lines_add(warnings, "--%s changes nothing %s", (*flags)->name, where);
        }
    }
}

bool fc_flag_blame(const FcFlag *flag, GError **error) {
    g_prefix_error(error, "--%s: ", flag->name);
    return false;
}

bool fc_flag_int(const FcArguments *arguments, const FcFlag *flag, int least, int most, int *value,
                 GError **error) {
    const char *text = fc_flag_text(arguments, flag);
    return text == NULL || fc_parse_int(text, least, most, value, error) ||
           fc_flag_blame(flag, error);
}

bool fc_flag_size(const FcArguments *arguments, const FcFlag *flag, int64_t *bytes,
                  GError **error) {
    const char *text = fc_flag_text(arguments, flag);
    if (text == NULL) {
        return true;
    }
    return (fc_parse_size(text, bytes, error) &&
            (*bytes > 0 || fc_fail(error, "give at least one byte"))) ||
           fc_flag_blame(flag, error);
}

bool fc_flag_quantity(const FcArguments *arguments, const FcFlag *flag, FcQuantity quantity,
                      double *value, GError **error) {
    const char *text = fc_flag_text(arguments, flag);
    return text == NULL || fc_parse_quantity(text, quantity, value, error) ||
           fc_flag_blame(flag, error);
}

bool fc_flag_choice(const FcArguments *arguments, const FcFlag *flag, const char *const *names,
                    int *index, GError **error) {
    const char *text = fc_flag_text(arguments, flag);
    return text == NULL || fc_name_parse(text, names, flag->name, index, error) ||
           fc_flag_blame(flag, error);
}

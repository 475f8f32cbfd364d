#include "cli/invocation.h"

#include "cli/flags/setting.h"
#include "models/training/job_file.h"

#include <string.h>

static void clear_given(gpointer given) {
    g_free(((FcGivenFlag *)given)->value);
}

static const FcGivenFlag *given_at(const GArray *list, guint index) {
    return &g_array_index(list, FcGivenFlag, index);
}

GArray *fc_flag_list_new(void) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(FcGivenFlag));
    g_array_set_clear_func(list, clear_given);
    return list;
}

GArray *fc_flag_list_copy(const GArray *list) {
    GArray *copy = fc_flag_list_new();
    for (guint i = 0; i < list->len; i++) {
        fc_flag_list_add(copy, given_at(list, i)->flag, given_at(list, i)->value);
    }
    return copy;
}

void fc_flag_list_add(GArray *list, const FcFlag *flag, const char *value) {
    const FcGivenFlag added = {flag, g_strdup(value)};
    for (guint i = list->len; i > 0 && flag->use != FC_REPEATED; i--) {
        if (g_str_equal(given_at(list, i - 1)->flag->name, flag->name)) {
            g_array_remove_index(list, i - 1);
        }
    }
    g_array_append_val(list, added);
}

const char *fc_flag_list_find(const GArray *list, const char *name) {
    for (guint i = list->len; i > 0; i--) {
        const FcGivenFlag *given = given_at(list, i - 1);
        if (g_str_equal(given->flag->name, name)) {
            return given->value != NULL ? given->value : "";
        }
    }
    return NULL;
}

/* A name that is no file there is left as it is, as it may be a stock one. */
static char *look_in(const char *folder, const char *name) {
    g_autofree char *path = folder != NULL && !g_str_equal(folder, ".") && !g_path_is_absolute(name)
                                ? g_build_filename(folder, name, NULL)
                                : NULL;
    return path != NULL && (g_file_test(path, G_FILE_TEST_EXISTS) || strpbrk(name, "./") != NULL)
               ? g_steal_pointer(&path)
               : g_strdup(name);
}

static void add_from(GArray *list, const FcArguments *arguments, const FcFlag *const *flags,
                     const char *folder) {
    for (; *flags != NULL; flags++) {
        if ((*flags)->value == NULL && fc_flag_given(arguments, *flags)) {
            fc_flag_list_add(list, *flags, NULL);
        }
        for (const char *const *text = fc_flag_texts(arguments, *flags); *text != NULL; text++) {
            g_autofree char *value = look_in((*flags)->use == FC_READ ? folder : NULL, *text);
            fc_flag_list_add(list, *flags, value);
        }
    }
}

void fc_flag_list_add_given(GArray *list, const FcArguments *arguments,
                            const FcFlag *const *flags) {
    add_from(list, arguments, flags, NULL);
}

const FcFlag *fc_command_flag(const FcCommand *command, const char *name) {
    for (const FcFlag *const *flag = command->flags; *flag != NULL; flag++) {
        if (g_str_equal((*flag)->name, name)) {
            return *flag;
        }
    }
    return NULL;
}

bool fc_flag_list_add_words(GArray *list, const FcCommand *const *commands,
                            const char *const *words, const char *folder, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *commands != NULL; commands++) {
        for (const FcFlag *const *flag = (*commands)->flags; *flag != NULL; flag++) {
            if ((*flag)->use != FC_WRITTEN && g_hash_table_add(names, (gpointer)(*flag)->name)) {
                g_ptr_array_add(known, (gpointer)*flag);
            }
        }
    }
    g_ptr_array_add(known, NULL);
    const FcFlag *const *flags = (const FcFlag *const *)known->pdata;
    g_autoptr(FcArguments) arguments = fc_arguments_parse(flags, words, error);
    if (arguments == NULL) {
        return false;
    }
    if (fc_operands(arguments)[0] != NULL) {
        return fc_fail(error, "'%s' has no flag before it; add one, or drop it",
                       fc_operands(arguments)[0]);
    }
    add_from(list, arguments, flags, folder);
    return true;
}

static bool is_for(const FcCommand *command, const GArray *list, const FcGivenFlag *given) {
    const bool job_is_for_another = fc_flag_list_find(list, FC_FLAG_JOB.name) != NULL &&
                                    fc_command_flag(command, FC_FLAG_JOB.name) == NULL;
    return fc_command_flag(command, given->flag->name) != NULL &&
           !(job_is_for_another && given->flag == &FC_FLAG_SET &&
             fc_job_takes_override(given->value));
}

FcReport *fc_invoke(const FcCommand *command, const GArray *list, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < list->len; i++) {
        const FcGivenFlag *given = given_at(list, i);
        if (is_for(command, list, given)) {
            g_ptr_array_add(words,
                            g_strconcat("--", given->flag->name, given->value != NULL ? "=" : NULL,
                                        given->value, NULL));
        }
    }
    g_ptr_array_add(words, NULL);
    g_autoptr(FcArguments) arguments =
        fc_arguments_parse(command->flags, (const char *const *)words->pdata, error);
    g_autoptr(FcReport) report = fc_report_new(command->name);
    return arguments != NULL && command->run(arguments, report, error) ? g_steal_pointer(&report)
                                                                       : NULL;
}

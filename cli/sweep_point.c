#include "cli/sweep_point.h"

#include "base/names.h"
#include "cli/flags/training_flags.h"
#include "experiments/fault_methods.h"
#include "experiments/sweep/point_store.h"

#include <string.h>

/* In the order in which they run. */
const char *const FC_SWEPT_COMMAND_NAMES[] = {"predict", "train", "availability", NULL};
static const FcCommand *const SWEPT[] = {&FC_PREDICT_COMMAND, &FC_TRAIN_COMMAND,
                                         &FC_AVAILABILITY_COMMAND};

static bool runs(const FcStudy *study, const FcCommand *command) {
    return g_strv_contains((const char *const *)study->commands, command->name);
}

static bool add_value(GArray *flags, const FcStudy *study, const FcAxisValue *value,
                      GError **error) {
    const FcCommand *commands[G_N_ELEMENTS(SWEPT) + 1] = {NULL};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(SWEPT); i++) {
        commands[count] = runs(study, SWEPT[i]) ? SWEPT[i] : NULL;
        count += commands[count] != NULL;
    }
    const bool added =
        fc_flag_list_add_words(flags, commands, (const char *const *)value->words, study->folder,
                               error) &&
        (fc_flag_list_find(flags, FC_FLAG_MEASURED_STEP.name) == NULL ||
         fc_fail(error, "--measured-step would give every design the same step; solve for the "
                        "efficiency with 'fabricast train', and give --efficiency"));
    if (!added) {
        g_prefix_error(error, "%s: ", value->place);
    }
    return added;
}

GArray *fc_point_flags(const FcStudy *study, int point, GError **error) {
    g_autoptr(GArray) flags = fc_flag_list_new();
    bool going = add_value(flags, study, &study->shared, error);
    for (guint axis = 0; axis < study->axes->len && going; axis++) {
        going = add_value(flags, study, fc_study_value(study, point, axis), error);
    }
    return going ? g_steal_pointer(&flags) : NULL;
}

static void digest_text(GChecksum *checksum, const char *text) {
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *fc_point_key(const FcSweep *sweep, const GArray *flags, GHashTable *digests) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    digest_text(checksum, sweep->program_digest);
    for (size_t i = 0; i < G_N_ELEMENTS(SWEPT); i++) {
        digest_text(checksum, runs(sweep->study, SWEPT[i]) ? SWEPT[i]->name : "");
    }
    for (guint i = 0; i < flags->len; i++) {
        const FcGivenFlag *given = &g_array_index(flags, FcGivenFlag, i);
        const char *digest =
            given->flag->use == FC_READ ? fc_file_digest(digests, given->value) : "";
        g_autofree char *name = *digest != '\0'
                                    ? g_path_get_basename(given->value)
                                    : g_strdup(given->value != NULL ? given->value : "");
        digest_text(checksum, given->flag->name);
        digest_text(checksum, name);
        digest_text(checksum, digest);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

/* Availability is of the very run that training settled on. */
static void keep_layout(GArray *flags, const json_t *row) {
    static const char *const KEYS[][2] = {{"tp", "parallel.tp"},
                                          {"pp", "parallel.pp"},
                                          {"vp", "parallel.vp"},
                                          {"cp", "parallel.cp"},
                                          {"ep", "parallel.ep"},
                                          {"zero", "parallel.zero"},
                                          {"sequence_parallel", "parallel.sequence-parallel"},
                                          {"schedule", "parallel.schedule"},
                                          {"micro", "batch.micro"},
                                          {"global_batch", "batch.global"},
                                          {"recompute", "run.recompute"},
                                          {"attention", "run.attention"}};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        const json_t *value = json_object_get(row, KEYS[i][0]);
        char *text = value != NULL ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
        if (text != NULL) {
            g_autofree char *assignment = g_strconcat(
                KEYS[i][1], "=", json_is_string(value) ? json_string_value(value) : text, NULL);
            fc_flag_list_add(flags, &FC_FLAG_SET, assignment);
        }
        free(text);
    }
    g_autofree char *gpus =
        g_strdup_printf("%d", (int)json_integer_value(json_object_get(row, "gpus")));
    fc_flag_list_add(flags, &FC_FLAG_GPUS, gpus);
}

static int basis_of(const json_t *row) {
    const char *name = json_string_value(json_object_get(row, "basis"));
    return name != NULL ? fc_name_find(name, FC_BASIS_NAMES) : -1;
}

/* The largest job; or the method that follows most: a replay, else Monte Carlo, else the chain. */
static json_t *telling_row(const FcCommand *command, const json_t *rows) {
    json_t *first = json_array_get(rows, 0);
    return command == &FC_PREDICT_COMMAND ||
                   g_strcmp0(json_string_value(json_object_get(first, "method")),
                             FC_METHOD_NAMES[FC_BY_REPLAY]) == 0
               ? first
               : json_array_get(rows, json_array_size(rows) - 1);
}

static bool add_figures(const FcCommand *command, GArray *flags, json_t *point, GError **error) {
    g_autoptr(FcReport) report = fc_invoke(command, flags, error);
    if (report == NULL) {
        return false;
    }
    const json_t *rows = fc_report_results(report)->rows;
    if (command == &FC_PREDICT_COMMAND && json_array_size(rows) > 1 &&
        fc_flag_list_find(flags, FC_FLAG_WITH.name) == NULL) {
        return fc_fail(error,
                       "a point has one message size; give one --size, or make size an axis");
    }
    json_t *row = telling_row(command, rows);
    json_t *figures = json_object_get(point, "figures");
    const int basis = MAX(basis_of(figures), basis_of(row));
    json_object_update(figures, row);
    fc_put_text(figures, "basis", basis >= 0 ? FC_BASIS_NAMES[basis] : NULL);
    for (guint i = 0; i < report->warnings->len; i++) {
        fc_put_bool(json_object_get(point, "warnings"), report->warnings->pdata[i], true);
    }
    if (command == &FC_TRAIN_COMMAND) {
        keep_layout(flags, row);
    }
    return true;
}

static bool evaluate(const FcStudy *study, GArray *flags, json_t *point, GError **error) {
    if (fc_flag_list_find(flags, FC_FLAG_PLATFORM.name) != NULL) {
        g_autoptr(FcReport) shown = fc_invoke(&FC_PLATFORM_SHOW_COMMAND, flags, error);
        if (shown == NULL) {
            return false;
        }
        json_object_set(point, "design", json_array_get(fc_report_results(shown)->rows, 0));
    }
    if (fc_flag_list_find(flags, "search") != NULL) {
        fc_flag_list_add(flags, fc_command_flag(&FC_TRAIN_COMMAND, "top"), "1");
    }
    bool going = true;
    for (size_t i = 0; i < G_N_ELEMENTS(SWEPT) && going; i++) {
        going = !runs(study, SWEPT[i]) || add_figures(SWEPT[i], flags, point, error);
    }
    return going;
}

bool fc_work_point(const FcSweep *sweep, int point, GError **error) {
    g_autoptr(GArray) flags = fc_point_flags(sweep->study, point, error);
    if (flags == NULL) {
        return false;
    }
    g_autoptr(GArray) changing = fc_flag_list_copy(flags);
    g_autoptr(GError) refusal = NULL;
    json_t *result = json_pack("{s{} s{}}", "figures", "warnings");
    if (!evaluate(sweep->study, changing, result, &refusal)) {
        json_object_clear(result);
        fc_put_text(result, "error", refusal->message);
    }
    g_autoptr(GHashTable) digests = fc_digests_new();
    g_autofree char *key = fc_point_key(sweep, flags, digests);
    const bool stored = (refusal == NULL || g_error_matches(refusal, FC_ERROR, FC_ERROR_INPUT) ||
                         fc_fail_system(error, "%s", refusal->message)) &&
                        (g_str_equal(key, sweep->keys->pdata[point]) ||
                         fc_fail_system(error, "an input changed while it ran")) &&
                        fc_store_put(sweep->store, key, result, error);
    json_decref(result);
    return stored;
}

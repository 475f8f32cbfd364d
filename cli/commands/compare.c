#include "cli/flags/outputs.h"
#include "cli/flags/sizes.h"
#include "cli/flags/training_flags.h"
#include "cli/invocation.h"
#include "cli/reports/comparison.h"
#include "cli/reports/step_tables.h"
#include "models/training/job_file.h"

#include <string.h>

enum { MOST_SIDES = 16 };

static const FcFlag PLATFORMS = {
    "platform", 'p', "NAME|FILE",
    "a platform, with any overrides of its own after commas: NAME,nic.count=4", FC_REPEATED};
static const FcFlag SAME_LAYOUT = {
    "same-layout", 0, NULL, "run the job's own layout on each, not each one's best", FC_ONCE};
static const FcFlag SCALING = {"scaling", 0, "HOW",
                               "strong (default), or weak: the batch grows with the GPUs", FC_ONCE};
static const FcFlag RESOLUTION = {"resolution", 0, "HOW",
                                  "stream (default), or chunk; for small jobs", FC_ONCE};
static const FcFlag ISOLATED = {"isolated", 0, NULL, "time one broadcast or reduce alone", FC_ONCE};
static const FcFlag NO_FOLD = {"no-fold", 0, NULL, "slower, and the same result", FC_ONCE};
static const FcFlag EXPLAIN = {
    "explain", 0, NULL, "add each platform's candidates and links, or its step's collectives",
    FC_ONCE};
static const FcFlag MEASURED_STEP = {
    "measured-step", 0, "TIME",
    "a real step of the job on the first platform; its efficiency goes for all", FC_ONCE};
static const FcFlag TRACE = {"trace", 0, "FILE",
                             "write the first platform's timeline, which ui.perfetto.dev opens",
                             FC_WRITTEN};

#define PASSED_FLAGS                                                                               \
    &FC_FLAG_SET, &FC_FLAG_DEGRADE, &FC_FLAG_CALIBRATION, &FC_FLAG_SEED, FC_SIZE_FLAGS,            \
        FC_JOB_FLAGS, &RESOLUTION, &ISOLATED, &NO_FOLD, &EXPLAIN, &FC_FLAG_JOB, &FC_FLAG_GPUS,     \
        &SCALING, &FC_FLAG_EFFICIENCY, &FC_FLAG_SLOW_GPU

static const FcColumn COLLECTIVE_COLUMNS[] = {{"bytes", "size", "", FC_CELL_SIZE},
                                              {"platform", "platform", "", FC_CELL_TEXT},
                                              {"ranks", "ranks", "", FC_CELL_WHOLE},
                                              {"time_us", "time", "us", FC_CELL_FIXED},
                                              {"low_us", "low", "us", FC_CELL_DIGITS},
                                              {"high_us", "high", "us", FC_CELL_DIGITS},
                                              {"busbw_gbs", "busbw", "GB/s", FC_CELL_FIXED},
                                              {"algo", "algo", "", FC_CELL_TEXT},
                                              {"bottleneck", "bottleneck", "", FC_CELL_TEXT},
                                              {"basis", "basis", "", FC_CELL_TEXT},
                                              {0}};
static const FcColumn GAP_COLUMNS[] = {{"relative_time", "relative time", "", FC_CELL_FIXED},
                                       {"within_uncertainty", "gap uncertain", "", FC_CELL_TEXT},
                                       {0}};

static void clear_side(gpointer data) {
    FcSide *side = data;
    g_array_unref(side->flags);
    g_clear_pointer(&side->shown, fc_report_free);
    g_clear_pointer(&side->run, fc_report_free);
}

static bool add_side(const FcArguments *arguments, const GArray *shared, const char *label,
                     GArray *sides, GError **error) {
    g_array_append_vals(sides, &(FcSide){.label = label, .flags = fc_flag_list_copy(shared)}, 1);
    FcSide *side = &g_array_index(sides, FcSide, sides->len - 1);
    /* A comma that no override follows belongs to a name or a value. */
    g_auto(GStrv) words = g_regex_split_simple(
        g_file_test(label, G_FILE_TEST_EXISTS) ? "(?!)" : ",\\s*(?=[\\w.-]+=)", label, 0, 0);
    fc_flag_list_add(side->flags, &FC_FLAG_PLATFORM, words[0]);
    for (char **word = words + 1; *word != NULL; word++) {
        if (g_regex_match_simple("^(model\\.|batch\\.(global|sequence)=)", *word, G_REGEX_CASELESS,
                                 0)) {
            return fc_fail(error,
                           "-p %s: steps of different work cannot be compared; give it to all with "
                           "--set %s, or sweep it",
                           label, *word);
        }
        fc_flag_list_add(side->flags, &FC_FLAG_SET, *word);
    }
    side->shown = fc_spare_input(arguments, words[0], error)
                      ? fc_invoke(&FC_PLATFORM_SHOW_COMMAND, side->flags, error)
                      : NULL;
    if (side->shown == NULL) {
        g_prefix_error(error, "-p %s: ", label);
    }
    return side->shown != NULL;
}

static int shown_count(const FcSide *side, const char *key) {
    return (int)json_integer_value(
        json_object_get(json_array_get(fc_report_results(side->shown)->rows, 0), key));
}

/* Unless told otherwise, each runs on as many GPUs as the smallest has. */
static void level_sizes(const FcSide *sides, int count, bool of_job) {
    int gpus = G_MAXINT;
    for (int i = 0; i < count; i++) {
        gpus = MIN(gpus, shown_count(&sides[i], "gpus"));
    }
    const FcFlag *size = of_job ? &FC_FLAG_GPUS : &FC_FLAG_NODES;
    const char *placement = fc_flag_list_find(sides->flags, FC_FLAG_PLACEMENT.name);
    const bool given = fc_flag_list_find(sides->flags, size->name) != NULL ||
                       (!of_job && placement != NULL && strpbrk(placement, "0123456789") != NULL);
    for (int i = 0; i < count && !given; i++) {
        g_autofree char *value =
            g_strdup_printf("%d", of_job ? gpus
                                         : MAX(1, gpus / (shown_count(&sides[i], "gpus") /
                                                          shown_count(&sides[i], "nodes"))));
        fc_flag_list_add(sides[i].flags, size, value);
    }
}

/* The step was measured in the job's own layout, so this comes before any search. */
static bool anchor(const FcArguments *arguments, FcSide *sides, int count, FcReport *report,
                   GError **error) {
    g_autoptr(GArray) flags = fc_flag_list_copy(sides->flags);
    fc_flag_list_add_given(flags, arguments, FC_FLAGS(&MEASURED_STEP));
    g_autoptr(FcReport) run = fc_invoke(&FC_TRAIN_COMMAND, flags, error);
    if (run == NULL) {
        g_prefix_error(error, "%s: ", sides->label);
        return false;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.9g",
                    fc_row_number(json_array_get(fc_report_results(run)->rows, 0), "efficiency"));
    for (int i = 0; i < count; i++) {
        fc_flag_list_add(sides[i].flags, &FC_FLAG_EFFICIENCY, text);
    }
    fc_put_number(report->inputs, "measured_step_s", fc_row_number(run->inputs, "measured_step_s"));
    fc_lines_add(report->notes, "All run with --efficiency %s, from the step measured on %s.", text,
                 sides->label);
    return true;
}

static void ask_for_search(FcSide *sides, int count) {
    for (int i = 0; i < count; i++) {
        fc_flag_list_add(sides[i].flags, fc_command_flag(&FC_TRAIN_COMMAND, "search"), NULL);
        fc_flag_list_add(sides[i].flags, fc_command_flag(&FC_TRAIN_COMMAND, "top"), "1");
    }
}

/* A platform that cannot run it is left out with a warning, unless none can. */
static bool run_sides(FcSide *sides, int count, const FcCommand *command, FcReport *report,
                      GError **error) {
    g_autoptr(GError) first_refusal = NULL;
    json_int_t ranks = 0;
    int ran = 0;
    for (FcSide *side = sides; side < sides + count; side++) {
        g_autoptr(GError) refusal = NULL;
        side->run = fc_invoke(command, side->flags, &refusal);
        if (side->run == NULL) {
            fc_lines_add(report->warnings, "%s is left out: %s", side->label, refusal->message);
            const bool fatal = !g_error_matches(refusal, FC_ERROR, FC_ERROR_INPUT);
            if (fatal || first_refusal == NULL) {
                g_propagate_prefixed_error(fatal ? error : &first_refusal,
                                           g_steal_pointer(&refusal), "%s: ", side->label);
            }
            if (fatal) {
                return false;
            }
            continue;
        }
        for (guint i = 0; i < side->run->warnings->len; i++) {
            fc_lines_add(report->warnings, "%s: %s", side->label,
                         (const char *)side->run->warnings->pdata[i]);
        }
        const json_int_t own = json_integer_value(
            json_object_get(json_array_get(fc_report_results(side->run)->rows, 0), "ranks"));
        if (ran++ > 0 && own != ranks) {
            fc_lines_add(report->warnings, "the platforms run different numbers of ranks; --nodes "
                                           "and --per-node can make them alike");
        }
        ranks = own;
        json_object_update_missing(report->inputs, side->run->inputs);
    }
    if (ran == 0) {
        g_propagate_error(error, g_steal_pointer(&first_refusal));
    }
    return ran > 0;
}

static bool read_shared(const FcArguments *arguments, const FcCommand *command, GArray *shared,
                        bool *searches, FcReport *report, GError **error) {
    static const FcFlag *const PASSED[] = {PASSED_FLAGS, NULL};
    const bool of_job = command == &FC_TRAIN_COMMAND;
    const guint count = g_strv_length((char **)fc_flag_texts(arguments, &PLATFORMS));
    if (count < 2 || count > MOST_SIDES) {
        return fc_fail(error, "compare takes 2 to %d platforms; give -p for each", MOST_SIDES);
    }
    for (const FcFlag *const *flag = PASSED; *flag != NULL; flag++) {
        if (fc_flag_given(arguments, *flag) && fc_command_flag(command, (*flag)->name) == NULL) {
            return fc_fail(error,
                           of_job ? "--%s is about a collective; drop it or --job"
                                  : "--%s is about a job; add --job",
                           (*flag)->name);
        }
    }
    fc_flag_list_add_given(shared, arguments, PASSED);
    if (!of_job) {
        const FcFlag *flag = fc_flag_given(arguments, &SAME_LAYOUT) ? &SAME_LAYOUT : &MEASURED_STEP;
        return !fc_flag_given(arguments, flag) ||
               fc_fail(error, "--%s is about a job; add --job", flag->name);
    }
    FcJob job;
    if (!fc_read_job(arguments, &job, report, error)) {
        return false;
    }
    *searches = job.phase_count == 0 && !fc_flag_given(arguments, &SAME_LAYOUT);
    if (job.phase_count > 0) {
        fc_warn_of_idle_flags(arguments, FC_FLAGS(&SAME_LAYOUT),
                              "in a job of phases, which has no layout", report->warnings);
    }
    fc_lines_add(report->preface, "%s%s", job.name,
                 *searches ? ", with each platform's best layout at the same global batch"
                 : job.phase_count == 0 ? ", in its own layout"
                                        : "");
    return true;
}

static bool compare(const FcArguments *arguments, FcReport *report, GError **error) {
    const bool of_job = fc_flag_given(arguments, &FC_FLAG_JOB);
    const FcCommand *command = of_job ? &FC_TRAIN_COMMAND : &FC_PREDICT_COMMAND;
    const char *const *labels = fc_flag_texts(arguments, &PLATFORMS);
    g_autoptr(GArray) shared = fc_flag_list_new();
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(FcSide));
    g_array_set_clear_func(list, clear_side);
    bool searches = false;
    bool going = read_shared(arguments, command, shared, &searches, report, error);
    for (const char *const *label = labels; going && *label != NULL; label++) {
        going = (!g_strv_contains(label + 1, *label) ||
                 fc_fail(error, "-p %s is given twice; drop one", *label)) &&
                add_side(arguments, shared, *label, list, error);
    }
    if (!going) {
        return false;
    }
    FcSide *sides = &g_array_index(list, FcSide, 0);
    fc_put_texts(report->inputs, "platform", labels);
    fc_put_texts(report->inputs, "set", fc_flag_texts(arguments, &FC_FLAG_SET));
    level_sizes(sides, (int)list->len, of_job);
    if (fc_flag_given(arguments, &MEASURED_STEP) &&
        !anchor(arguments, sides, (int)list->len, report, error)) {
        return false;
    }
    if (searches) {
        ask_for_search(sides, (int)list->len);
    }
    fc_flag_list_add_given(sides->flags, arguments, FC_FLAGS(&TRACE));
    if (!run_sides(sides, (int)list->len, command, report, error)) {
        return false;
    }
    FcTable *results = fc_report_results(report);
    if (of_job) {
        fc_table_add_columns(results, (const FcColumn[]){{"gpus", "GPUs", "", FC_CELL_WHOLE},
                                                         {"platform", "platform", "", FC_CELL_TEXT},
                                                         {0}});
        fc_table_add_columns(results, searches ? FC_LAYOUT_COLUMNS : (const FcColumn[]){{0}});
    }
    fc_table_add_columns(results, of_job ? FC_STEP_COLUMNS : COLLECTIVE_COLUMNS);
    fc_table_add_columns(results, GAP_COLUMNS);
    fc_add_verdict(sides, (int)list->len, of_job, report);
    fc_add_differences(sides, (int)list->len, report);
    if (fc_flag_given(arguments, &EXPLAIN)) {
        fc_add_explanations(sides, (int)list->len, report);
    }
    if (!of_job) {
        fc_lines_add(report->preface, "%s",
                     json_string_value(json_object_get(json_array_get(results->rows, 0), "op")));
    }
    return true;
}

const FcCommand FC_COMPARE_COMMAND = {
    .name = "compare",
    .summary = "set platforms side by side on a collective or a job",
    .example = "-p h200-fattree-1024 -p ascend910b-fattree-1024 --job gpt3-175b",
    .flags = (const FcFlag *const[]){&PLATFORMS, &SAME_LAYOUT, PASSED_FLAGS, &MEASURED_STEP, &TRACE,
                                     NULL},
    .run = compare,
};

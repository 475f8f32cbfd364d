#include "cli/command.h"
#include "cli/flags/training_flags.h"
#include "cli/reports/step_tables.h"
#include "experiments/layout_search.h"
#include "models/training/shapes.h"

#include <math.h>

enum { USUAL_TOP = 10, MOST_TOP = 1000 };

static const FcFlag SCALING = {"scaling", 0, "HOW",
                               "strong (default), or weak: the batch grows with the GPUs", FC_ONCE};
static const FcFlag SEARCH = {"search", 0, NULL, "rank the layouts that fit in memory", FC_ONCE};
static const FcFlag TOP = {
    "top", 0, "N", "how many of them to list (default: 10, or the best of each of several sizes)",
    FC_ONCE};
static const FcFlag NO_FOLD = {"no-fold", 0, NULL,
                               "simulate every rank; for small jobs, and the same result", FC_ONCE};
static const FcFlag EXPLAIN = {"explain", 0, NULL, "list the step's collectives", FC_ONCE};
static const FcFlag TRACE = {"trace", 0, "FILE", "write a timeline that ui.perfetto.dev opens",
                             FC_WRITTEN};

typedef enum { STRONG, WEAK } Scaling;
static const char *const SCALING_NAMES[] = {"strong", "weak", NULL};

typedef struct {
    const FcTrainingRequest *request;
    Scaling scaling;
    int top; /* 0 without a search */
    FcReport *report;
    FcTable *split;
    FcTable *loss;        /* or NULL */
    FcTable *calls;       /* or NULL */
    FcTimeline *timeline; /* or NULL */
    FcForecast baseline;
} Training;

static json_t *add_row(const Training *training, FcTable *table, int rank) {
    json_t *row = fc_table_add_row(table);
    if (training->top > 1) {
        fc_put_whole(row, "rank", rank);
    }
    return row;
}

static void warn_of_idle_slow_gpus(const Training *training, const FcStep *step) {
    const FcStepOptions *options = &training->request->setup.options;
    const FcJobSite *site = &fc_step_exchanges(step)->site;
    for (int i = 0; i < options->slow_gpu_count; i++) {
        const int gpu = options->slow_gpus[i].gpu;
        bool used = false;
        for (int rank = 0; rank < site->ranks; rank++) {
            used |= site->gpus[rank] == gpu;
        }
        if (!used) {
            fc_lines_add(training->report->warnings,
                         "the slow node%d/gpu%d is not among the job's %d GPUs",
                         gpu / site->platform->gpus_per_node, gpu % site->platform->gpus_per_node,
                         site->ranks);
        }
    }
}

static bool add_step(Training *training, const FcJob *job, int gpus, int rank, GError **error) {
    const FcTrainingSetup *setup = &training->request->setup;
    g_autoptr(FcStep) step = fc_setup_step(setup, job, gpus, error);
    FcTimeline *timeline = rank == 1 ? training->timeline : NULL;
    if (timeline != NULL) {
        g_autofree char *name = g_strdup_printf("%s on %d GPUs", job->name, gpus);
        fc_timeline_begin_group(timeline, name);
    }
    FcForecast forecast;
    if (step == NULL ||
        !fc_forecast(setup, step, timeline, &forecast, training->report->warnings, error)) {
        return false;
    }
    warn_of_idle_slow_gpus(training, step);
    const bool is_baseline = training->baseline.layout.gpus == 0;
    training->baseline = is_baseline ? forecast : training->baseline;
    double lost[FC_PART_COUNT];
    const double linearity =
        fc_linearity(&forecast, &training->baseline, training->scaling == WEAK, lost);
    fc_put_step(add_row(training, fc_report_results(training->report), rank), job, &forecast,
                training->loss != NULL ? linearity : NAN, training->baseline.layout.gpus);
    fc_put_parts(add_row(training, training->split, rank), step, forecast.time.parts,
                 forecast.time.seconds);
    if (training->loss != NULL && !is_baseline) {
        fc_put_parts(add_row(training, training->loss, rank), step, lost, 1);
    }
    return training->calls == NULL || rank > 1 || fc_add_calls(training->calls, step, error);
}

static bool refuse_search(const FcTrainingSetup *setup, const FcJob *job, int gpus,
                          GError **error) {
    const int nearest = fc_nearest_size_with_layout(setup, job, gpus);
    g_autofree char *advice =
        nearest > 0 ? g_strdup_printf("with that batch there is one on --gpus %d", nearest)
                    : g_strdup("none was found at other sizes either, so use a larger platform "
                               "or a smaller job");
    return fc_fail(error,
                   "no layout of %s on %d GPUs both divides its batch of %d and fits in memory; %s",
                   job->name, gpus, job->batch.global, advice);
}

/* The table leaves out the schedule and sequence parallelism, which a search sets too. */
static void note_best_layout(FcReport *report, const FcJob *job, int gpus) {
    const FcParallel *parallel = &job->parallel;
    fc_lines_add(report->notes,
                 "The best on %d GPUs is --set parallel.tp=%d --set parallel.pp=%d --set "
                 "parallel.vp=%d --set parallel.cp=%d --set parallel.ep=%d --set parallel.zero=%d "
                 "--set parallel.sequence-parallel=%s --set parallel.schedule=%s --set "
                 "batch.micro=%d --set run.recompute=%s --set run.attention=%s",
                 gpus, parallel->tp, parallel->pp, parallel->vp, parallel->cp, parallel->ep,
                 parallel->zero, parallel->sequence_parallel ? "true" : "false",
                 FC_PIPELINE_SCHEDULE_NAMES[parallel->schedule], job->batch.micro,
                 FC_RECOMPUTE_NAMES[job->run.recompute], FC_ATTENTION_NAMES[job->run.attention]);
}

/* The usual advice would keep the batch, which here grows with the size. */
static bool check_weak_size(const FcJob *job, int gpus, GError **error) {
    const FcParallel *parallel = &job->parallel;
    const int unit = parallel->tp * parallel->pp * parallel->cp * parallel->ep;
    return gpus % unit == 0 ||
           fc_fail(
               error,
               "%s cannot run on %d GPUs: under weak scaling tp x pp x cp x ep = %d must divide "
               "each size; use %d in its place",
               job->name, gpus, unit, MAX(1, (gpus + unit / 2) / unit) * unit);
}

static bool add_size(Training *training, int gpus, GError **error) {
    const FcTrainingRequest *request = training->request;
    FcJob job = request->job;
    const bool grows = training->scaling == WEAK && training->baseline.layout.gpus > 0;
    const bool keeps_layout = training->top == 0 && job.phase_count == 0;
    if (grows && ((keeps_layout && !check_weak_size(&job, gpus, error)) ||
                  !fc_job_grow(&job, training->baseline.layout.gpus, gpus, error))) {
        return false;
    }
    if (training->top == 0) {
        return add_step(training, &job, gpus, 1, error);
    }
    g_autoptr(GArray) layouts =
        fc_search_layouts(&request->setup, &job, gpus, training->top, error);
    if (layouts != NULL && layouts->len == 0) {
        return refuse_search(&request->setup, &job, gpus, error);
    }
    bool going = layouts != NULL;
    for (guint i = 0; going && i < layouts->len; i++) {
        fc_apply_layout(&g_array_index(layouts, FcLayoutChoice, i), &job);
        if (i == 0) {
            note_best_layout(training->report, &job, gpus);
        }
        going = add_step(training, &job, gpus, (int)i + 1, error);
    }
    return going;
}

static void introduce(const Training *training) {
    const FcJob *job = &training->request->job;
    const FcTrainingSetup *setup = &training->request->setup;
    const FcParallel *parallel = &job->parallel;
    FcReport *report = training->report;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s on %s", job->name, setup->platform->name);
    if (job->phase_count == 0) {
        g_string_append_printf(
            line, ": %.4gB weights, %s, %d sequences of %d", fc_model_weights(&job->model) / 1e9,
            FC_PRECISION_NAMES[job->run.precision], job->batch.global, job->batch.sequence);
    }
    if (job->phase_count == 0 && training->top == 0) {
        g_string_append_printf(line, ", tp %d, pp %d, vp %d, cp %d, ep %d, ZeRO %d", parallel->tp,
                               parallel->pp, parallel->vp, parallel->cp, parallel->ep,
                               parallel->zero);
    }
    fc_lines_add(report->preface, "%s%s", line->str,
                 training->loss == NULL      ? ""
                 : training->scaling == WEAK ? "; weak scaling"
                                             : "; strong scaling");
    fc_table_add_columns(fc_report_results(report),
                         (const FcColumn[]){{"gpus", "GPUs", "", FC_CELL_WHOLE},
                                            {"rank", "rank", "", FC_CELL_WHOLE},
                                            {0}});
    if (training->top > 0) {
        fc_table_add_columns(fc_report_results(report), FC_LAYOUT_COLUMNS);
    }
    fc_table_add_columns(fc_report_results(report), FC_STEP_COLUMNS);
    if (setup->efficiency > 0) {
        fc_lines_add(report->notes, "Simulated with --efficiency %.4g.", setup->efficiency);
    } else if (job->phase_count == 0) {
        fc_lines_add(report->notes, "Simulated at the usual speed of compute; --measured-step "
                                    "anchors it on a run of yours.");
    }
    if (job->phase_count == 0) {
        fc_lines_add(report->notes, "Low and high bound a 90%% interval. Days count no failures.");
    }
}

static bool read_options(const FcArguments *arguments, Training *training, GError **error) {
    const bool searches = fc_flag_given(arguments, &SEARCH);
    const bool scales = training->request->sizes->len > 1;
    int scaling = STRONG;
    training->top = !searches ? 0 : scales ? 1 : USUAL_TOP;
    if (!fc_flag_choice(arguments, &SCALING, SCALING_NAMES, &scaling, error) ||
        !fc_flag_int(arguments, &TOP, 1, MOST_TOP, &training->top, error)) {
        return false;
    }
    training->scaling = (Scaling)scaling;
    fc_put_text(training->report->inputs, "scaling", SCALING_NAMES[scaling]);
    if (!scales && fc_flag_given(arguments, &SCALING)) {
        fc_lines_add(training->report->warnings,
                     "--scaling needs several sizes in --gpus to change anything");
    }
    return searches || training->top == 0 ||
           fc_fail(error, "--top counts the layouts of a search; add --search");
}

static bool train(const FcArguments *arguments, FcReport *report, GError **error) {
    const FcFolding folding = fc_flag_given(arguments, &NO_FOLD) ? FC_FOLD_NONE : FC_FOLD_EXACT;
    g_autoptr(FcSetting) setting = fc_setting_load(arguments, report, error);
    g_autoptr(FcTrainingRequest) request =
        setting != NULL ? fc_read_training(arguments, setting, folding, report, error) : NULL;
    const char *trace = fc_flag_text(arguments, &TRACE);
    g_autoptr(FcTimeline) timeline = trace != NULL ? fc_timeline_new() : NULL;
    Training training = {.request = request, .report = report, .timeline = timeline};
    if (request == NULL || !read_options(arguments, &training, error)) {
        return false;
    }
    training.split = fc_add_parts_table(
        report, "split", "Where a GPU's time goes; traffic counts where compute does not hide it");
    training.loss = request->sizes->len > 1
                        ? fc_add_parts_table(report, "loss", "Where the linearity is lost")
                        : NULL;
    training.calls = fc_flag_given(arguments, &EXPLAIN) ? fc_add_calls_table(report) : NULL;
    introduce(&training);
    for (guint i = 0; i < request->sizes->len; i++) {
        if (!add_size(&training, g_array_index(request->sizes, int, i), error)) {
            return false;
        }
    }
    return trace == NULL || fc_timeline_write(timeline, trace, error);
}

const FcCommand FC_TRAIN_COMMAND = {
    .name = "train",
    .summary = "how long a training step takes, where the time goes and how it scales",
    .example = "-p h200-fattree-1024 --job gpt3-175b --gpus 128,256,512,1024",
    .flags = (const FcFlag *const[]){FC_SETTING_FLAGS, FC_TRAINING_FLAGS, &SCALING, &SEARCH, &TOP,
                                     &NO_FOLD, &EXPLAIN, &TRACE, NULL},
    .run = train,
};

#include "cli/command.h"
#include "cli/flags/outputs.h"
#include "cli/flags/sizes.h"
#include "cli/flags/training_flags.h"
#include "cli/reports/tune_report.h"
#include "experiments/tune/emit.h"

static const FcFlag EMIT = {
    "emit", 0, "WHAT",
    "env, slurm or tuner: a script to source, one with an A/B run, or the plugin's table", FC_ONCE};

typedef enum { NOTHING = -1, ENVIRONMENT, SLURM, TUNER } Emission;
static const char *const EMISSION_NAMES[] = {"env", "slurm", "tuner", NULL};

#define COLLECTIVE_FLAGS &FC_FLAG_OP, FC_SIZE_FLAGS, &FC_FLAG_NODES, &FC_FLAG_PER_NODE
#define TRAINING_FLAGS &FC_FLAG_GPUS, &FC_FLAG_MEASURED_STEP, &FC_FLAG_EFFICIENCY

static bool check_flags(const FcArguments *arguments, GError **error) {
    static const FcFlag *const OF_COLLECTIVE[] = {COLLECTIVE_FLAGS, NULL};
    static const FcFlag *const OF_JOB[] = {TRAINING_FLAGS, NULL};
    const bool of_job = fc_flag_given(arguments, &FC_FLAG_JOB);
    for (const FcFlag *const *flag = of_job ? OF_COLLECTIVE : OF_JOB; *flag != NULL; flag++) {
        if (fc_flag_given(arguments, *flag)) {
            return fc_fail(error,
                           of_job ? "--%s is about a collective; drop it or --job"
                                  : "--%s is about a job; add --job",
                           (*flag)->name);
        }
    }
    return !fc_flag_given(arguments, &EMIT) || !fc_flag_given(arguments, &FC_FLAG_FORMAT) ||
           fc_fail(error, "--emit writes a file of its own format; drop it or --format");
}

static bool check_plugin(const FcPlatform *platform, GError **error) {
    return fc_has_tuner_plugin(platform) || fc_fail(error,
                                                    "--emit tuner: the plugin needs NCCL 2.21 or "
                                                    "later, which %s does not run; use --emit env",
                                                    platform->name);
}

static GString *emit(Emission emission, const FcWorkload *workload, const FcTuning *tuning,
                     const FcReport *report) {
    g_autoptr(GPtrArray) heading = g_ptr_array_new_with_free_func(g_free);
    fc_lines_add_all(heading, report->preface);
    fc_lines_add_all(heading, report->answer);
    if (fc_tuning_reorders_ranks(workload, tuning)) {
        g_autofree char *order = fc_tuning_rank_order(tuning);
        fc_lines_add(heading, "That needs the rank order %s, which the training framework sets.",
                     order);
    }
    if (tuning->tunables.placement != workload->setup->options.placement) {
        fc_lines_add(heading, "That needs the nodes in the order in which they are wired.");
    }
    return emission == ENVIRONMENT ? fc_emit_environment(workload, tuning, heading)
           : emission == SLURM     ? fc_emit_sbatch(workload, tuning, heading)
                                   : fc_emit_tuner_table(tuning, heading);
}

static bool run_workload(const FcWorkload *workload, Emission emission, FcReport *report,
                         GError **error) {
    const FcPlatform *platform = workload->setup->platform;
    g_autoptr(FcTuning) tuning = fc_tune(workload, error);
    if (tuning == NULL || !fc_report_tuning(workload, tuning, report, error)) {
        return false;
    }
    g_autofree char *library = platform->library == FC_NCCL
                                   ? g_strdup_printf("NCCL %d.%d", platform->library_version / 100,
                                                     platform->library_version % 100)
                                   : g_strdup("HCCL");
    fc_lines_add(report->preface, "%s on %d GPUs of %s, under %s",
                 workload->job != NULL ? workload->job->name : fc_op_name(workload->op),
                 workload->gpus, platform->name, library);
    report->document = emission != NOTHING ? emit(emission, workload, tuning, report) : NULL;
    return true;
}

static bool tune_job(const FcArguments *arguments, const FcSetting *setting, Emission emission,
                     FcReport *report, GError **error) {
    g_autoptr(FcTrainingRequest) request =
        fc_read_training(arguments, setting, FC_FOLD_EXACT, report, error);
    if (request == NULL) {
        return false;
    }
    if (request->sizes->len > 1) {
        return fc_fail(error, "--gpus: settings are tuned for one size of a job; give one");
    }
    const FcWorkload workload = {&request->setup, &request->job,
                                 .gpus = g_array_index(request->sizes, int, 0)};
    fc_put_whole(report->inputs, "gpus", workload.gpus);
    return run_workload(&workload, emission, report, error);
}

static bool tune_collective(const FcArguments *arguments, const FcSetting *setting,
                            Emission emission, FcReport *report, GError **error) {
    g_autoptr(GArray) calls = fc_read_jobs(arguments, setting, report, error);
    g_autoptr(GArray) sizes = calls != NULL ? fc_read_sizes(arguments, error) : NULL;
    if (sizes == NULL) {
        return false;
    }
    const FcCall *call = &g_array_index(calls, FcCall, 0);
    if (call->op == FC_OP_BARRIER) {
        return fc_fail(
            error,
            "a barrier is an all-reduce of one number; tune it with --op all_reduce --size 4");
    }
    const FcTrainingSetup setup = {
        setting->platform,
        setting->calibration,
        {.placement = fc_flag_text(arguments, &FC_FLAG_PLACEMENT), .seed = setting->seed},
        .efficiency = 0};
    const FcWorkload workload = {
        &setup,
        NULL,
        call->comm->ranks,
        {.nodes = call->comm->placement.node_count, .per_node = call->comm->placement.per_node},
        call->op,
        sizes};
    return run_workload(&workload, emission, report, error);
}

static bool tune(const FcArguments *arguments, FcReport *report, GError **error) {
    int emission = NOTHING;
    if (!check_flags(arguments, error) ||
        !fc_flag_choice(arguments, &EMIT, EMISSION_NAMES, &emission, error)) {
        return false;
    }
    g_autoptr(FcSetting) setting = fc_setting_load(arguments, report, error);
    if (setting == NULL || (emission == TUNER && !check_plugin(setting->platform, error))) {
        return false;
    }
    fc_lines_add(report->notes, "Simulated with %s parameters. Gain is in speed.",
                 setting->calibration != NULL ? "calibrated" : "default");
    return (fc_flag_given(arguments, &FC_FLAG_JOB) ? tune_job : tune_collective)(
        arguments, setting, (Emission)emission, report, error);
}

const FcCommand FC_TUNE_COMMAND = {
    .name = "tune",
    .summary = "search the library's settings for a collective or a job",
    .example = "-p h200-fattree-1024 --op all_reduce",
    .flags = (const FcFlag *const[]){FC_SETTING_FLAGS, COLLECTIVE_FLAGS, &FC_FLAG_PLACEMENT,
                                     &FC_FLAG_JOB, TRAINING_FLAGS, &EMIT, NULL},
    .run = tune,
};

#include "experiments/tune/tune_report.h"

#include "base/units.h"
#include "experiments/tune/emit.h"
#include "models/calibration/trust.h"

static const FcColumn JOB_COLUMNS[] = {{"purpose", "for", "", FC_CELL_TEXT},
                                       {"op", "op", "", FC_CELL_TEXT},
                                       {"ranks", "ranks", "", FC_CELL_WHOLE},
                                       {0}};
static const FcColumn CALL_COLUMNS[] = {{"bytes", "size", "", FC_CELL_SIZE},
                                        {"default_us", "default", "us", FC_CELL_FIXED},
                                        {"tuned_us", "tuned", "us", FC_CELL_FIXED},
                                        {"gain", "gain", "", FC_CELL_PERCENT},
                                        {"default_choice", "default runs", "", FC_CELL_TEXT},
                                        {"algo", "algo", "", FC_CELL_TEXT},
                                        {"proto", "proto", "", FC_CELL_TEXT},
                                        {"channels", "channels", "", FC_CELL_WHOLE},
                                        {"basis", "basis", "", FC_CELL_TEXT},
                                        {0}};
static const FcColumn SETTING_COLUMNS[] = {{"name", "setting", "", FC_CELL_TEXT},
                                           {"value", "value", "", FC_CELL_TEXT},
                                           {"where", "where", "", FC_CELL_TEXT},
                                           {0}};
static const FcColumn STEP_COLUMNS[] = {{"default_s", "default", "s", FC_CELL_DIGITS},
                                        {"tuned_s", "tuned", "s", FC_CELL_DIGITS},
                                        {"gain", "gain", "", FC_CELL_PERCENT},
                                        {0}};
static const FcColumn GROUP_COLUMNS[] = {{"dimension", "group", "", FC_CELL_TEXT},
                                         {"ranks", "ranks", "", FC_CELL_WHOLE},
                                         {"stride", "stride", "", FC_CELL_WHOLE},
                                         {"lies", "lies", "", FC_CELL_TEXT},
                                         {0}};

static double gain_of(const FcTuningTrial *before, const FcTuningTrial *after, guint index) {
    const double ratio =
        fc_trial_call(before, index)->seconds / fc_trial_call(after, index)->seconds;
    return ratio > FC_SAME_TIME ? ratio - 1 : 0;
}

static bool judge(const FcWorkload *workload, const FcTuningTrial *trial, guint index,
                  FcChoice *choice, FcBasisKind *worst, FcReport *report, GError **error) {
    const FcCall *call = &fc_trial_call(trial, index)->call;
    FcPrediction prediction;
    if (!fc_predict(trial->routes, &fc_workload_calibration(workload)->parameters,
                    &(FcRunOptions){0}, call, 1, &prediction, error)) {
        return false;
    }
    const FcBasis basis = fc_basis_of(workload->setup->calibration, call, &prediction, true);
    if (basis.reason[0] != '\0') {
        fc_lines_add(report->warnings, "%s: %s", FC_BASIS_NAMES[basis.kind], basis.reason);
    }
    fc_warn_of_sampling(prediction.sampled, &prediction.choice, report->warnings);
    *choice = prediction.choice;
    *worst = MAX(*worst, basis.kind);
    return true;
}

static bool add_call(const FcWorkload *workload, const FcTuning *tuning, guint index,
                     FcReport *report, GError **error) {
    FcChoice before;
    FcChoice after;
    FcBasisKind basis = FC_CALIBRATED;
    if (!judge(workload, tuning->untuned, index, &before, &basis, report, error) ||
        !judge(workload, tuning->tuned, index, &after, &basis, report, error)) {
        return false;
    }
    const FcTimedCall *tuned = fc_trial_call(tuning->tuned, index);
    const bool nccl = after.proto != FC_PROTO_AUTO;
    g_autofree char *usual =
        nccl ? g_strdup_printf("%s %s %d", fc_algo_name(before.scheme.algo),
                               fc_proto_name(before.proto), before.scheme.channels)
             : g_strdup(fc_algo_name(before.scheme.algo));
    json_t *row = fc_table_add_row(fc_report_results(report));
    fc_put_text(row, "op", fc_op_name(tuned->call.op));
    fc_put_whole(row, "bytes", tuned->call.bytes);
    const double seconds = fc_trial_call(tuning->untuned, index)->seconds;
    const double gain = gain_of(tuning->untuned, tuning->tuned, index);
    fc_put_number(row, "default_us", seconds / FC_US);
    fc_put_number(row, "tuned_us", (gain > 0 ? tuned->seconds : seconds) / FC_US);
    fc_put_text(row, "algo", fc_algo_name(after.scheme.algo));
    fc_put_text(row, "proto", nccl ? fc_proto_name(after.proto) : NULL);
    fc_put_whole(row, "channels", after.scheme.channels);
    fc_put_number(row, "gain", gain);
    fc_put_number(row, "without_plugin_us",
                  fc_trial_call(tuning->environment, index)->seconds / FC_US);
    fc_put_text(row, "default_choice", usual);
    fc_put_whole(row, "ranks", tuned->call.comm->ranks);
    fc_put_text(row, "purpose", tuned->purpose);
    fc_put_number(row, "calls", tuned->calls);
    fc_put_text(row, "basis", FC_BASIS_NAMES[basis]);
    return true;
}

static void add_setting(FcTable *table, const char *name, const char *value, const char *where) {
    json_t *row = fc_table_add_row(table);
    fc_put_text(row, "name", name);
    fc_put_text(row, "value", value);
    fc_put_text(row, "where", where);
}

static void add_settings(const FcWorkload *workload, const FcTuning *tuning, FcReport *report) {
    FcTable *table = fc_report_add_table(report, "settings", "What to set");
    fc_table_add_columns(table, SETTING_COLUMNS);
    g_autoptr(GArray) variables = fc_tuning_variables(workload, tuning);
    for (guint i = 0; i < variables->len; i++) {
        const FcVariable *variable = &g_array_index(variables, FcVariable, i);
        add_setting(table, variable->name, variable->value,
                    variable->without_plugin && tuning->table->len > 0
                        ? "--emit env, without the plugin"
                        : "--emit env");
        if (variable->without_plugin) {
            fc_lines_add(report->notes,
                         "NCCL_ALGO and NCCL_PROTO changed their form in NCCL 2.24, and the wrong "
                         "form can fail calls: check that library.version is the job's.");
        }
    }
    if (tuning->table->len > 0) {
        g_autofree char *rows =
            g_strdup_printf("%u row%s", tuning->table->len, tuning->table->len > 1 ? "s" : "");
        add_setting(table, "tuner table", rows, "--emit tuner");
    }
    if (workload->setup->platform->sharp) {
        fc_lines_add(
            report->notes,
            "NCCL uses SHARP only with NCCL_COLLNET_ENABLE=1, which the default times assume.");
    }
    if (tuning->tunables.placement != workload->setup->options.placement) {
        add_setting(table, "node order", "as wired", "--emit slurm");
    }
    if (fc_tuning_reorders_ranks(workload, tuning)) {
        g_autofree char *order = fc_tuning_rank_order(tuning);
        add_setting(table, "rank order", order, "the training framework");
    }
}

static const char *reach_of(const FcJobSite *site, const GArray *ranks, int size) {
    bool one_node = true;
    bool one_island = true;
    for (guint i = 0; i < ranks->len; i++) {
        const int first = site->gpus[g_array_index(ranks, int, i - i % size)];
        const int gpu = site->gpus[g_array_index(ranks, int, i)];
        one_node &= gpu / site->platform->gpus_per_node == first / site->platform->gpus_per_node;
        one_island &=
            fc_island_of_gpu(site->platform, gpu) == fc_island_of_gpu(site->platform, first);
    }
    return one_node ? "inside a node" : one_island ? "inside an island" : "across the fabric";
}

static void add_job_tables(const FcWorkload *workload, const FcTuning *tuning, FcReport *report) {
    FcTable *table = fc_report_add_table(report, "step", "A step");
    fc_table_add_columns(table, STEP_COLUMNS);
    json_t *row = fc_table_add_row(table);
    fc_put_number(row, "default_s", tuning->baseline->step.seconds);
    fc_put_number(row, "tuned_s", tuning->tuned->step.seconds);
    fc_put_number(row, "gain", tuning->baseline->step.seconds / tuning->tuned->step.seconds - 1);
    if (workload->job->phase_count > 0) {
        return;
    }
    const FcLayout *layout = fc_step_layout(tuning->tuned->routed);
    table = fc_report_add_table(report, "groups", "Rank order, innermost first");
    fc_table_add_columns(table, GROUP_COLUMNS);
    for (int i = 0; i < FC_DIMENSION_COUNT; i++) {
        const FcDimension dimension = tuning->tunables.order[i];
        if (fc_layout_degree(layout, dimension) > 1) {
            g_autoptr(GArray) ranks =
                fc_layout_groups(layout, dimension == FC_EP ? FC_EXPERT_WEIGHTS : FC_DENSE_WEIGHTS,
                                 FC_DIMENSION_BIT(dimension));
            row = fc_table_add_row(table);
            fc_put_text(row, "dimension", FC_DIMENSION_NAMES[dimension]);
            fc_put_whole(row, "ranks", fc_layout_degree(layout, dimension));
            fc_put_whole(row, "stride", g_array_index(ranks, int, 1));
            fc_put_text(row, "lies",
                        reach_of(&fc_step_exchanges(tuning->tuned->routed)->site, ranks,
                                 fc_layout_degree(layout, dimension)));
        }
    }
    if (fc_tuning_reorders_ranks(workload, tuning)) {
        fc_lines_add(report->notes, "Each call is timed in the recommended rank order; the step's "
                                    "default is in the job's own.");
    }
}

static double largest_gain(const FcTuningTrial *before, const FcTuningTrial *after, guint *count) {
    double most = 0;
    *count = 0;
    for (guint i = 0; after != NULL && i < after->calls->len; i++) {
        most = MAX(most, gain_of(before, after, i));
        *count += 1 + gain_of(before, after, i) > FC_NO_REAL_GAIN;
    }
    return after != NULL && after->routed != NULL ? before->step.seconds / after->step.seconds - 1
                                                  : most;
}

static void add_answer(const FcWorkload *workload, const FcTuning *tuning, FcReport *report) {
    guint count = 0;
    if (tuning->tuned == tuning->baseline) {
        const double hoped = largest_gain(tuning->baseline, tuning->hoped, &count);
        fc_lines_add(report->answer,
                     "Keep the defaults: no setting gains more than the model's uncertainty.");
        if (1 + hoped > FC_NO_REAL_GAIN) {
            fc_lines_add(report->answer, "The best per-size choices would gain %s%.1f%%.",
                         workload->job != NULL ? "" : "at most ", 100 * hoped);
        }
        return;
    }
    const double plain = largest_gain(tuning->baseline, tuning->environment, &count);
    const double gain = largest_gain(tuning->baseline, tuning->tuned, &count);
    if (workload->job != NULL || tuning->tuned->calls->len == 1) {
        fc_lines_add(report->answer, "Tuned, it is predicted to run %.1f%% faster.", 100 * gain);
    } else {
        fc_lines_add(report->answer,
                     "Tuned, %u of %u sizes are predicted to run faster, by up to %.0f%%.", count,
                     tuning->tuned->calls->len, 100 * gain);
    }
    if (tuning->table->len > 0 && 1 + plain > FC_NO_REAL_GAIN) {
        fc_lines_add(report->answer, "Without the tuner plugin the gain is %s%.1f%%.",
                     workload->job != NULL ? "" : "up to ", 100 * plain);
    } else if (tuning->table->len > 0) {
        fc_lines_add(report->answer, "The gain needs the tuner plugin.");
    }
    fc_lines_add(report->answer, "No predicted gain has been validated on hardware: check it with "
                                 "the A/B run of --emit slurm.");
}

bool fc_report_tuning(const FcWorkload *workload, const FcTuning *tuning, FcReport *report,
                      GError **error) {
    if (workload->job != NULL) {
        fc_table_add_columns(fc_report_results(report), JOB_COLUMNS);
    }
    fc_table_add_columns(fc_report_results(report), CALL_COLUMNS);
    for (guint i = 0; i < tuning->tuned->calls->len; i++) {
        if (!add_call(workload, tuning, i, report, error)) {
            return false;
        }
    }
    if (workload->job != NULL) {
        add_job_tables(workload, tuning, report);
    }
    add_settings(workload, tuning, report);
    add_answer(workload, tuning, report);
    if (workload->draws > 1) {
        fc_lines_add(report->notes, "Each time is the mean of %d draws of ECMP's hashes.",
                     workload->draws);
    }
    return true;
}

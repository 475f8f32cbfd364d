#include "base/input.h"
#include "cli/flags/outputs.h"
#include "cli/flags/setting.h"
#include "cli/reports/sweep_report.h"
#include "cli/sweep_point.h"
#include "experiments/sweep/point_store.h"
#include "experiments/sweep/slurm.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 1000, USUAL_SLURM_TASKS = 16 };

static const FcFlag JOBS = {
    "jobs", 'j', "N", "points at a time (default: one for each core), or Slurm tasks (default: 16)",
    FC_ONCE};
static const FcFlag SHARD = {"shard", 0, "I/N", "run only every Nth point, from the Ith", FC_ONCE};
static const FcFlag SLURM = {"slurm", 0, NULL,
                             "run the points as a Slurm job array, and wait for it", FC_ONCE};
static const FcFlag SBATCH = {"sbatch", 0, "OPTION",
                              "pass this to sbatch, like --sbatch=--partition=cpu", FC_REPEATED};
static const FcFlag STATE = {"state", 0, "FOLDER",
                             "where finished points are kept (default: FILE.points)", FC_ONCE};

typedef struct {
    int jobs;
    int shard; /* from 0 */
    int shards;
    bool on_slurm;
} Manner;

static bool read_shard(const char *text, Manner *manner, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, "/", 2);
    if (g_strv_length(sides) != 2) {
        return fc_fail(error, "cannot read '%s'; write it like 1/4", text);
    }
    if (!fc_parse_int(sides[1], 1, FC_MOST_POINTS, &manner->shards, error) ||
        !fc_parse_int(sides[0], 0, manner->shards, &manner->shard, error)) {
        return false;
    }
    /* Shard 0 is shard N, so that either way of counting covers all. */
    manner->shard = (manner->shard + manner->shards - 1) % manner->shards;
    return true;
}

static bool read_manner(const FcArguments *arguments, Manner *manner, GError **error) {
    const char *shard = fc_flag_text(arguments, &SHARD);
    const bool on_slurm = fc_flag_given(arguments, &SLURM);
    *manner = (Manner){on_slurm ? USUAL_SLURM_TASKS : (int)g_get_num_processors(), 0, 1, on_slurm};
    if (fc_operands(arguments)[1] != NULL) {
        return fc_fail(error, "sweep takes one study; leave out '%s'", fc_operands(arguments)[1]);
    }
    if (on_slurm ? shard != NULL : fc_flag_given(arguments, &SBATCH)) {
        return fc_fail(error, "%s",
                       on_slurm ? "--slurm makes its own shards; drop --shard"
                                : "--sbatch is for a Slurm run; add --slurm");
    }
    return fc_flag_int(arguments, &JOBS, 1, MOST_JOBS, &manner->jobs, error) &&
           (shard == NULL || read_shard(shard, manner, error) || fc_flag_blame(&SHARD, error));
}

static bool check_inputs(const FcArguments *arguments, const GArray *flags, GError **error) {
    for (guint i = 0; i < flags->len; i++) {
        const FcGivenFlag *given = &g_array_index(flags, FcGivenFlag, i);
        if (given->flag->use != FC_READ) {
            continue;
        }
        if (fc_is_pipe(given->value)) {
            return fc_fail(error, "%s is read for every point; name a plain file", given->value);
        }
        if (!fc_spare_input(arguments, given->value, error)) {
            return false;
        }
    }
    return true;
}

static bool find_keys(const FcArguments *arguments, const FcSweep *sweep, GHashTable *digests,
                      GPtrArray *keys, GError **error) {
    for (int point = 0; point < sweep->study->points; point++) {
        g_autoptr(GArray) flags = fc_point_flags(sweep->study, point, error);
        if (flags == NULL || !check_inputs(arguments, flags, error)) {
            return false;
        }
        g_ptr_array_add(keys, fc_point_key(sweep, flags, digests));
    }
    return true;
}

/* Fills in what the store has, and lists the shard's points that it lacks. */
static GArray *collect(const FcSweep *sweep, const Manner *manner, json_t *results) {
    GArray *missing = g_array_new(FALSE, FALSE, sizeof(int));
    for (int point = manner->shard; point < sweep->study->points; point += manner->shards) {
        if (!json_is_object(json_array_get(results, point))) {
            json_t *stored = fc_store_get(sweep->store, sweep->keys->pdata[point]);
            json_array_set_new(results, point, stored != NULL ? stored : json_false());
            g_array_append_vals(missing, &point, stored == NULL);
        }
    }
    return missing;
}

static bool compute(const FcArguments *arguments, const FcSweep *sweep, const Manner *manner,
                    json_t *results, GError **error) {
    g_autoptr(GArray) missing = collect(sweep, manner, results);
    if (missing->len == 0) {
        return true;
    }
    if (g_mkdir_with_parents(sweep->store, 0777) != 0 || access(sweep->store, W_OK) != 0) {
        return fc_fail_system(error,
                              "cannot keep points in %s: %s; name another folder with --state",
                              sweep->store, g_strerror(errno));
    }
    /* Read here, the workers need not. */
    (void)fc_default_calibration();
    if (!(manner->on_slurm ? fc_run_on_slurm(fc_operands(arguments)[0], sweep->store,
                                             MIN(manner->jobs, sweep->study->points),
                                             fc_flag_texts(arguments, &SBATCH), error)
                           : fc_run_workers(sweep, fc_work_point, missing, manner->jobs, error))) {
        return false;
    }
    g_autoptr(GArray) still_missing = collect(sweep, manner, results);
    return !manner->on_slurm || still_missing->len == 0 ||
           fc_fail_system(error,
                          "Slurm's tasks left %u points undone; see the logs in %s, which the "
                          "nodes must share with this program, and run it again",
                          still_missing->len, sweep->store);
}

static bool sweep(const FcArguments *arguments, FcReport *report, GError **error) {
    const char *path = fc_operands(arguments)[0];
    Manner manner;
    g_autoptr(FcStudy) study = read_manner(arguments, &manner, error)
                                   ? fc_study_load(path, FC_SWEPT_COMMAND_NAMES, error)
                                   : NULL;
    g_autoptr(FcPrices) prices = study != NULL ? fc_prices_load(study->prices, error) : NULL;
    g_autofree char *program = prices != NULL ? fc_program_path(error) : NULL;
    if (program == NULL ||
        (study->prices != NULL && !fc_spare_input(arguments, study->prices, error))) {
        return false;
    }
    g_autofree char *store = fc_flag_given(arguments, &STATE)
                                 ? g_strdup(fc_flag_text(arguments, &STATE))
                                 : g_strconcat(path, ".points", NULL);
    g_autoptr(GHashTable) digests = fc_digests_new();
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    const FcSweep running = {study, store, fc_file_digest(digests, "/proc/self/exe"), keys};
    json_t *results = json_array();
    for (int point = 0; point < study->points; point++) {
        json_array_append_new(results, json_null());
    }
    fc_put_text(report->inputs, "study", path);
    const bool done = find_keys(arguments, &running, digests, keys, error) &&
                      compute(arguments, &running, &manner, results, error) &&
                      fc_report_sweep(study, prices, results, report, error);
    json_decref(results);
    return done;
}

const FcCommand FC_SWEEP_COMMAND = {
    .name = "sweep",
    .operands = "FILE",
    .summary = "run a study of many designs, and find the cheapest that reaches a target",
    .example = "study.xml -o report.html",
    .flags = (const FcFlag *const[]){&JOBS, &SHARD, &SLURM, &SBATCH, &STATE, NULL},
    .run = sweep,
};

#include "tests/support/shell.h"

#include "base/units.h"
#include "tests/support/checks.h"

#include <sys/wait.h>

#ifndef FC_BENCH
#define FC_BENCH ""
#define FC_STAND_IN_BENCH ""
#endif
#ifndef FC_MPIRUN
#define FC_MPIRUN ""
#endif

static const char *const ENVIRONMENT[][2] = {
    {"FABRICAST", FC_PROGRAM},
    {"BENCH", FC_BENCH},
    {"STAND_IN", FC_STAND_IN_BENCH},
    {"MPIRUN", FC_MPIRUN},
    {"MOCKS", FC_SOURCE_DIR "/tests/stand_in"},
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    /* Open MPI 4 and 5 have different names for these. */
    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
    {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
    {"OMPI_MCA_plm", "isolated"},
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
    {"OMPI_MCA_oob_tcp_if_include", "lo"},
    {"OMPI_MCA_hwloc_base_binding_policy", "none"},
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
    /* Open MPI leaks, so only lone processes are checked for leaks. */
    {"OMPI_MCA_mca_base_env_list", "ASAN_OPTIONS=detect_leaks=0"},
};

/* NULL where .ci/slurm has started none. */
static const char *slurm_settings(void) {
    const char *path = g_getenv("FABRICAST_TEST_SLURM_CONF");
    return path != NULL && *path != '\0' ? path : NULL;
}

/* Without SLURM_CONF a real sbatch would find the machine's own cluster. Empty settings stop it. */
static GStrv point_at_slurm(GStrv environment) {
    const char *settings = slurm_settings();
    if (settings == NULL) {
        return g_environ_setenv(environment, "SLURM_CONF", "/dev/null", TRUE);
    }
    g_autofree char *folder = g_path_get_dirname(settings);
    g_autofree char *path = g_strconcat(folder, "/bin:", g_getenv("PATH"), NULL);
    environment = g_environ_setenv(environment, "PATH", path, TRUE);
    return g_environ_setenv(environment, "SLURM_CONF", settings, TRUE);
}

/* The tests must not inherit a job or settings from the shell that starts them. */
static GStrv make_environment(const Shell *shell) {
    GStrv environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (size_t i = 0; names[i] != NULL; i++) {
        if (g_regex_match_simple("^([NH]CCL|S(LURM|BATCH|RUN|QUEUE)|PBS|PMIX?|OMPI|CUDA)_",
                                 names[i], 0, 0)) {
            environment = g_environ_unsetenv(environment, names[i]);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ENVIRONMENT); i++) {
        environment = g_environ_setenv(environment, ENVIRONMENT[i][0], ENVIRONMENT[i][1], TRUE);
    }
    return g_environ_setenv(point_at_slurm(environment), "TMPDIR", shell->folder, TRUE);
}

int shell_set_up(void **state) {
    Shell *shell = g_new0(Shell, 1);
    shell->folder = g_dir_make_tmp("fabricast-XXXXXX", NULL);
    *state = shell;
    return shell->folder == NULL;
}

int shell_tear_down(void **state) {
    Shell *shell = *state;
    shell_run(shell, 0, "rm -rf -- \"${TMPDIR:?}\"");
    g_free(shell->folder);
    g_free(shell->output);
    g_free(shell->errors);
    g_free(shell);
    return 0;
}

static bool has_open_mpi(void) {
    const char *words[] = {FC_MPIRUN, "--version", NULL};
    g_autofree char *version = NULL;
    return g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                        &version, NULL, NULL, NULL) &&
           strstr(version, "open-mpi") != NULL;
}

void shell_require(ShellNeed need) {
    if (need == NEEDS_SLURM) {
        const char *settings = slurm_settings();
        if (settings == NULL) {
            print_message("needs the Slurm that '.ci/slurm start' starts\n");
            skip();
        } else if (!g_file_test(settings, G_FILE_TEST_IS_REGULAR)) {
            fail_msg("FABRICAST_TEST_SLURM_CONF names %s, which is no file", settings);
        }
    } else if (*FC_BENCH == '\0' || (need == NEEDS_MPI && !has_open_mpi())) {
        print_message("needs CUDA, NCCL and cuBLAS%s\n", need == NEEDS_MPI ? ", and Open MPI" : "");
        skip();
    }
}

void shell_run(Shell *shell, int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *words[] = {"bash", "-c", command, NULL};
    g_auto(GStrv) environment = make_environment(shell);
    g_clear_pointer(&shell->output, g_free);
    g_clear_pointer(&shell->errors, g_free);
    int outcome = 0;
    assert_true(g_spawn_sync(shell->folder, (char **)words, environment, G_SPAWN_SEARCH_PATH, NULL,
                             NULL, &shell->output, &shell->errors, &outcome, NULL));
    const int ended = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 128 + WTERMSIG(outcome);
    if (ended != status) {
        fail_msg("%s\nended with %d, not %d:\n%s%s", command, ended, status, shell->errors,
                 shell->output);
    }
}

void shell_write(const Shell *shell, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(shell->folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

FcMeasurements *shell_read(const Shell *shell, const char *name, const char *warning) {
    g_autofree char *path = g_build_filename(shell->folder, name, NULL);
    FcMeasurements *measurements = fc_measurements_new();
    g_autoptr(GError) error = NULL;
    (void)fc_measurements_read(measurements, path, NULL, &error);
    assert_no_error(error);
    const GPtrArray *warnings = measurements->warnings;
    const char *last = warnings->len > 0 ? warnings->pdata[warnings->len - 1] : "";
    if (warnings->len != (warning != NULL)) {
        fail_msg("%s gave %u warnings: %s", name, warnings->len, last);
    }
    assert_contains(last, warning != NULL ? warning : "");
    return measurements;
}

char *describe_measurements(const FcMeasurements *measurements) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < measurements->rows->len; i++) {
        const FcMeasurement *row = &g_array_index(measurements->rows, FcMeasurement, i);
        g_string_append_printf(text, "%s %dx%d %" G_GINT64_FORMAT " %g %s/%s/%d\n",
                               fc_op_name(row->op), row->nodes, row->per_node, row->bytes,
                               row->seconds / FC_US, fc_algo_name(row->algo),
                               fc_proto_name(row->proto), row->channels);
    }
    return g_string_free(text, FALSE);
}

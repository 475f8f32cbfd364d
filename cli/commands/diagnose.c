#include "calibrate/diagnosis/examine.h"
#include "cli/command.h"
#include "cli/diagnose_rows.h"
#include "cli/measured.h"
#include "cli/outputs.h"
#include "cli/pages/rows.h"
#include "cli/setting.h"

static bool refuse_without(const FcArguments *arguments, const FcFlag *const *flags,
                           const char *needed, GError **error) {
    for (; *flags != NULL; flags++) {
        if (fc_flag_given(arguments, *flags)) {
            return fc_fail(error, "--%s needs %s; add that, or drop it", (*flags)->name, needed);
        }
    }
    return true;
}

/* `*setting` stays NULL without -p. */
static bool read_setting(const FcArguments *arguments, FcExamination *examination,
                         FcSetting **setting, GError **error) {
    if (!fc_flag_given(arguments, &FC_FLAG_PLATFORM)) {
        fc_put_text(examination->report->inputs, "version", FC_VERSION);
        return refuse_without(arguments,
                              (const FcFlag *const[]){&FC_FLAG_SET, &FC_FLAG_DEGRADE,
                                                      &FC_FLAG_CALIBRATION, NULL},
                              "a platform (-p)", error) &&
               fc_read_seed(arguments, &examination->seed, examination->report, error);
    }
    *setting = fc_setting_load(arguments, examination->report, error);
    if (*setting == NULL) {
        return false;
    }
    examination->platform = (*setting)->platform;
    examination->calibration = (*setting)->calibration;
    examination->seed = (*setting)->seed;
    return true;
}

static void conclude(const FcFindings *findings, guint files, FcReport *report) {
    FcTable *results = fc_report_results(report);
    fc_lay_out_findings(results);
    fc_findings_list(findings, results->rows);
    fc_put_spread(results->rows);
    const int errors = fc_findings_count(findings, FC_SEVERITY_ERROR);
    const int warnings = fc_findings_count(findings, FC_SEVERITY_WARNING);
    g_autofree char *read = g_strdup_printf("%u file%s", files, files == 1 ? "" : "s");
    report->failed = errors + warnings > 0;
    g_ptr_array_insert(
        report->answer, 0,
        report->failed
            ? g_strdup_printf("Found %d error%s and %d warning%s in %s. Start with %s.", errors,
                              errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s", read,
                              fc_row_text(json_array_get(results->rows, 0), "rule"))
            : g_strdup_printf("No fault found in %s.", read));
}

static bool diagnose(const FcArguments *arguments, FcReport *report, GError **error) {
    g_autoptr(FcFindings) findings = fc_findings_new();
    g_autoptr(FcSetting) setting = NULL;
    g_autoptr(GPtrArray) read = g_ptr_array_new_with_free_func(g_free);
    FcExamination examination = {.findings = findings, .report = report};
    fc_put_texts(report->inputs, "files", fc_operands(arguments));
    if (!read_setting(arguments, &examination, &setting, error) ||
        !fc_read_hints(arguments, &examination.hints, error) ||
        !fc_examine(&examination, fc_operands(arguments), read, error)) {
        return false;
    }
    /* The files of a folder are known only now. */
    for (guint i = 0; i < read->len; i++) {
        if (!fc_spare_input(arguments, read->pdata[i], error)) {
            return false;
        }
    }
    conclude(findings, read->len, report);
    return true;
}

const FcCommand FC_DIAGNOSE_COMMAND = {
    .name = "diagnose",
    .operands = "FILE...",
    .summary = "find faults in logs, benchmark results and profiler traces",
    .example = "slurm-4242.out logs/",
    .flags = (const FcFlag *const[]){FC_SETTING_FLAGS, FC_MEASURED_FLAGS, NULL},
    .run = diagnose,
};

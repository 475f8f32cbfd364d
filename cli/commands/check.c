#include "base/file.h"
#include "cli/check_cases.h"
#include "cli/command.h"
#include "cli/reports/check_report.h"

static const FcFlag UPDATE = {"update", 0, NULL, "rewrite the baseline; limits still hold",
                              FC_ONCE};
static const FcFlag JUNIT = {"junit", 0, "FILE", "also write the checks as JUnit XML", FC_WRITTEN};
static const FcFlag MARKDOWN = {"markdown", 0, "FILE", "also write a summary in Markdown",
                                FC_WRITTEN};

/* Unlike other inputs, the baseline needs sparing before it exists. */
static bool spare_baseline(const FcArguments *arguments, const char *path, GError **error) {
    for (const FcFlag *const *flag = fc_known_flags(arguments); *flag != NULL; flag++) {
        const char *output = fc_flag_text(arguments, *flag);
        if ((*flag)->use == FC_WRITTEN && output != NULL && fc_same_file(output, path)) {
            return fc_fail(error,
                           "--%s: %s is the baseline, which would be lost; name another file",
                           (*flag)->name, output);
        }
    }
    return true;
}

/* Even --update leaves alone what it cannot read, which may be some other file. */
static bool load_baseline(const char *path, GPtrArray **baseline, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return true;
    }
    g_autoptr(GError) cause = NULL;
    *baseline = fc_baseline_load(path, &cause);
    if (*baseline == NULL) {
        g_set_error(error, cause->domain, cause->code,
                    "%s (or move the file away, and --update writes a new baseline)",
                    cause->message);
    }
    return *baseline != NULL;
}

static bool write_files(const FcArguments *arguments, const FcCheckFile *file,
                        const FcJudgement *judgement, const FcReport *report, GError **error) {
    const char *junit_path = fc_flag_text(arguments, &JUNIT);
    const char *markdown_path = fc_flag_text(arguments, &MARKDOWN);
    g_autoptr(GString) junit = g_string_new(NULL);
    g_autoptr(GString) markdown = g_string_new(NULL);
    fc_write_junit(file, judgement, junit);
    fc_write_check_markdown(report, markdown);
    return (!judgement->updating ||
            fc_baseline_save(judgement->fresh, file->baseline_path, error)) &&
           (junit_path == NULL || fc_file_write(junit_path, junit, error)) &&
           (markdown_path == NULL || fc_file_write(markdown_path, markdown, error));
}

static bool run_check(const FcArguments *arguments, FcReport *report, GError **error) {
    const char *const *paths = fc_operands(arguments);
    if (paths[1] != NULL) {
        return fc_fail(error, "check takes one file, and '%s' is a second; run it once for each",
                       paths[1]);
    }
    g_autoptr(FcCheckFile) file = fc_check_file_load(paths[0], error);
    g_autoptr(GPtrArray) baseline = NULL;
    if (file == NULL || !spare_baseline(arguments, file->baseline_path, error) ||
        !load_baseline(file->baseline_path, &baseline, error)) {
        return false;
    }
    g_autoptr(FcJudgement) judgement =
        fc_judgement_new(baseline, fc_flag_given(arguments, &UPDATE));
    if (!fc_run_cases(file, arguments, judgement, error)) {
        return false;
    }
    fc_put_text(report->inputs, "file", file->path);
    fc_put_text(report->inputs, "baseline", file->baseline_path);
    fc_put_bool(report->inputs, "update", judgement->updating);
    fc_report_judgement(file, judgement, report);
    return write_files(arguments, file, judgement, report, error);
}

const FcCommand FC_CHECK_COMMAND = {
    .name = "check",
    .operands = "FILE",
    .summary = "fail when predictions leave their baseline or break a limit",
    .example = "gate.xml --junit gate-junit.xml",
    .flags = (const FcFlag *const[]){&UPDATE, &JUNIT, &MARKDOWN, NULL},
    .run = run_check,
};

#include "cli/flags/outputs.h"

#include "base/file.h"

const FcFlag FC_FLAG_FORMAT = {
    "format", 0, "FORMAT", "table, csv, json or html (default: by the ending of -o, else table)",
    FC_ONCE};

/* The flag that writes `path`, or NULL. */
static const FcFlag *writer_of(const FcArguments *arguments, const char *path) {
    for (const FcFlag *const *flag = fc_known_flags(arguments); *flag != NULL; flag++) {
        const char *output = fc_flag_text(arguments, *flag);
        if ((*flag)->use == FC_WRITTEN && output != NULL && fc_same_file(output, path)) {
            return *flag;
        }
    }
    return NULL;
}

bool fc_spare_input(const FcArguments *arguments, const char *path, GError **error) {
    const FcFlag *writer = writer_of(arguments, path);
    return writer == NULL || !g_file_test(path, G_FILE_TEST_EXISTS) ||
           fc_fail(error, "--%s: %s is also an input, which would be lost; name another file",
                   writer->name, fc_flag_text(arguments, writer));
}

static bool check_output(const FcArguments *arguments, const FcFlag *flag, const FcFlag *results,
                         GError **error) {
    const char *path = fc_flag_text(arguments, flag);
    if (g_str_equal(path, "-")) {
        return flag == results ||
               fc_fail(error, "--%s: standard output holds the results; name a file", flag->name);
    }
    const FcFlag *writer = writer_of(arguments, path);
    if (writer != NULL && writer != flag) {
        return fc_fail(error, "--%s and --%s both name %s; give each a file of its own",
                       writer->name, flag->name, path);
    }
    return fc_file_check_writable(path, error) || fc_flag_blame(flag, error);
}

bool fc_check_outputs(const FcArguments *arguments, const FcFlag *results, GError **error) {
    bool fine = true;
    for (const FcFlag *const *flag = fc_known_flags(arguments); *flag != NULL && fine; flag++) {
        const char *path = fc_flag_text(arguments, *flag);
        if (path != NULL && (*flag)->use == FC_WRITTEN) {
            fine = check_output(arguments, *flag, results, error);
        } else if (path != NULL && (*flag)->use == FC_READ) {
            fine = fc_spare_input(arguments, path, error);
        }
    }
    for (const char *const *path = fc_operands(arguments); *path != NULL && fine; path++) {
        fine = fc_spare_input(arguments, *path, error);
    }
    return fine;
}

#include "base/units.h"
#include "calibrate/benchmark/format.h"
#include "calibrate/readers/log_text.h"
#include "calibrate/readers/readers.h"
#include "calibrate/readers/settings.h"

#include <string.h>

/* The output of fabricast-bench. Each row names its test and its job. */

enum { FIRST_NCCL_WITH_FUNCTIONS = 224, MOST_VERSION = 99 };

typedef struct {
    FcSource *source;
    GHashTable *settings;
    int nccl_version; /* major x 100 + minor; 0 if unknown */
} Log;

static FcPattern title = {.text = FC_BENCH_TITLE " (\\d+)"};

static bool recognises(const char *text) {
    return fc_pattern_found(&title, text);
}

/* An older NCCL takes "allreduce:tree" for an unknown name, and quietly runs something else. */
static bool misread_its_settings(const Log *log) {
    const char *algo = g_hash_table_lookup(log->settings, "NCCL_ALGO");
    const char *proto = g_hash_table_lookup(log->settings, "NCCL_PROTO");
    return log->nccl_version > 0 && log->nccl_version < FIRST_NCCL_WITH_FUNCTIONS &&
           ((algo != NULL && strchr(algo, ':') != NULL) ||
            (proto != NULL && strchr(proto, ':') != NULL));
}

static bool parse_numbers(char *const *cells, FcMeasurement *row) {
    const int most = FC_SOURCE_MOST_RANKS;
    double microseconds = 0;
    if (!fc_parse_int(cells[FC_BENCH_COLUMN_NODES], 1, most, &row->nodes, NULL) ||
        !fc_parse_int(cells[FC_BENCH_COLUMN_PER_NODE], 0, most / row->nodes, &row->per_node,
                      NULL) ||
        !fc_parse_size(cells[FC_BENCH_COLUMN_BYTES], &row->bytes, NULL) ||
        !fc_parse_quantity(cells[FC_BENCH_COLUMN_TIME], FC_NUMBER, &microseconds, NULL)) {
        return false;
    }
    row->seconds = microseconds * FC_US;
    return row->seconds > 0;
}

/* Why the row is left out, or NULL. */
static const char *parse_row(const Log *log, char **cells, FcMeasurement *row) {
    const char *check =
        g_strv_length(cells) == FC_BENCH_COLUMNS ? cells[FC_BENCH_COLUMN_CHECK] : "";
    if (g_str_equal(check, "wrong")) {
        return "with wrong values";
    }
    if (!g_str_equal(check, "ok") || !parse_numbers(cells, row)) {
        return "cut short or damaged";
    }
    if (row->per_node == 0) {
        return "of a run with uneven ranks per node";
    }
    return misread_its_settings(log) && !fc_op_is_point_to_point(row->op)
               ? "with settings by collective, which NCCL before 2.24 does not understand"
               : NULL;
}

static void take_row(const Log *log, const char *text, int line) {
    static const char *const OTHER_TESTS[] = {"pair", "gemm", "copy", NULL};
    g_auto(GStrv) cells = g_strsplit(text, ",", -1);
    const char *test = cells[FC_BENCH_COLUMN_TEST];
    FcMeasurement row = {.algo = FC_ALGO_AUTO, .proto = FC_PROTO_AUTO, .line = line};
    if (g_strv_contains(OTHER_TESTS, test)) {
        log->source->other_rows++;
    } else if (fc_op_parse(test, &row.op, NULL)) {
        const char *fault = parse_row(log, cells, &row);
        if (fault != NULL) {
            fc_source_leave_out(log->source, line, 1, fault);
            return;
        }
        fc_source_check_op_hint(log->source, line, row.op);
        fc_source_check_shape_hints(log->source, line, row.nodes, row.per_node);
        fc_settings_apply(log->settings, log->source, &row);
        fc_source_add(log->source, row);
    }
}

static bool take_line(Log *log, const char *whole, int line, GError **error) {
    static FcPattern setting_line = {.text = "# setting (\\w+)=(.*)"};
    static FcPattern libraries_line = {.text = "# libraries nccl (\\d+)\\.(\\d+)"};
    static FcPattern row_line = {.text = "(?<![^\\s:\\]])[a-z_]+,\\S*(?=\\s*$)"};
    const char *message = NULL;
    g_autofree char *text = fc_log_split_line(whole, &message);
    g_auto(GStrv) start = fc_pattern_groups(&title, text);
    g_auto(GStrv) setting = fc_pattern_groups(&setting_line, text);
    g_auto(GStrv) libraries = fc_pattern_groups(&libraries_line, text);
    g_auto(GStrv) row = fc_pattern_groups(&row_line, text);
    if (start != NULL) {
        g_hash_table_remove_all(log->settings);
        log->nccl_version = 0;
        return fc_log_int(start[1], G_MAXINT) == FC_BENCH_FORMAT ||
               fc_source_fail(log->source, line, error,
                              "fabricast-bench wrote format %s, and this Fabricast reads %d; use "
                              "the two from one release",
                              start[1], FC_BENCH_FORMAT);
    }
    if (setting != NULL) {
        fc_settings_set(log->settings, setting[1], setting[2]);
    } else if (libraries != NULL) {
        log->nccl_version =
            100 * fc_log_int(libraries[1], MOST_VERSION) + fc_log_int(libraries[2], MOST_VERSION);
    } else if (row != NULL && strchr(text, '#') == NULL) {
        take_row(log, row[0], line);
    }
    return true;
}

static bool read_log(FcSource *source, const char *text, GError **error) {
    g_auto(GStrv) lines = fc_log_lines(text);
    g_autoptr(GHashTable) settings = fc_settings_new();
    Log log = {.source = source, .settings = settings};
    bool ok = true;
    for (int i = 0; ok && lines[i] != NULL; i++) {
        ok = take_line(&log, lines[i], i + 1, error);
    }
    return ok;
}

const FcReader FC_READER_BENCH_LOG = {"the output of fabricast-bench", recognises, read_log};

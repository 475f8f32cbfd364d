#include "calibrate/diagnosis/benchmarks/excerpt.h"

#include "base/file.h"
#include "base/report.h"
#include "calibrate/readers/log_text.h"
#include "calibrate/readers/readers.h"

#include <string.h>
#include <zlib.h>

enum {
    SHORT_BYTES = 1 << 20,
    SOON_BYTES = 1 << 22,
    MOST_KEPT_MIB = 8,
    LINE_BYTES = 1 << 12,
    LINES_OF_CONTEXT = 8, /* enough for the rest of a torn row, or the next run's command */
};

static char *read_start(const char *path, int bytes, bool *more) {
    char *text = g_malloc((size_t)bytes + 1);
    gzFile file = gzopen(path, "rb");
    const int count = file != NULL ? gzread(file, text, (unsigned)bytes) : 0;
    if (file != NULL) {
        gzclose(file);
    }
    text[MAX(count, 0)] = '\0';
    *more = count == bytes;
    return text;
}

static bool has_any(const char *text, const char *const *words) {
    while (*words != NULL && strstr(text, *words) == NULL) {
        words++;
    }
    return *words != NULL;
}

static const char *const STARTS[] = {" minBytes ", "Collective test starting", "the minbytes is",
                                     "# fabricast-bench", NULL};

bool fc_benchmark_starts_soon(const char *path) {
    bool more = false;
    g_autofree char *start = read_start(path, SOON_BYTES, &more);
    return has_any(start, STARTS);
}

/* `context` counts down the lines that are still kept after one of the benchmark's own. */
static bool can_matter(const char *line, int *context) {
    static const char *const MESSAGES[] = {"set by environment", " nNodes ", "Using network",
                                           "NCCL version", NULL};
    static const char *const OWN[] = {"#  Rank ", "# rank ",      " algbw ",  " float ", " half ",
                                      " double ", " bfloat16 ",   " int8 ",   " int32 ", ",ok",
                                      ",wrong",   "| success",    "| failed", "| NULL",  "_perf ",
                                      "_test ",   "export NCCL_", NULL};
    if (strstr(line, "NCCL INFO") != NULL) {
        const bool torn_row = strstr(line, "  ") != NULL && has_any(line, OWN);
        *context = torn_row ? LINES_OF_CONTEXT : *context;
        return torn_row || (*context > 0 && has_any(line, MESSAGES));
    }
    if (has_any(line, STARTS) || has_any(line, OWN)) {
        *context = LINES_OF_CONTEXT + 1;
    }
    return *context > 0 && (*context)-- > 0;
}

/* `numbers` gets the line in the file of each line kept. */
static char *sift(const char *path, GArray *numbers, GPtrArray *warnings) {
    g_autoptr(GString) kept = g_string_new(NULL);
    gzFile file = gzopen(path, "rb");
    char line[LINE_BYTES];
    int context = LINES_OF_CONTEXT;
    int number = 0;
    bool at_start = true;
    while (file != NULL && number < G_MAXINT && gzgets(file, line, sizeof line) != NULL) {
        number += at_start;
        if (at_start && can_matter(line, &context)) {
            g_string_append_len(kept, line, (gssize)strcspn(line, "\r\n"));
            g_string_append_c(kept, '\n');
            g_array_append_val(numbers, number);
        }
        at_start = strlen(line) < sizeof line - 1 || line[sizeof line - 2] == '\n';
        if (kept->len > (size_t)MOST_KEPT_MIB << 20) {
            fc_lines_add(warnings,
                         "%s: benchmarks after its first %d lines were not read; split it", path,
                         number);
            break;
        }
    }
    if (file != NULL) {
        gzclose(file);
    }
    return g_utf8_make_valid(kept->str, -1);
}

static int line_in_file(const GArray *numbers, int line) {
    return line >= 1 && (guint)line <= numbers->len ? g_array_index(numbers, int, line - 1) : line;
}

static gboolean renumber_match(const GMatchInfo *match, GString *result, void *numbers) {
    g_autofree char *digits = g_match_info_fetch(match, 0);
    g_string_append_printf(result, "%d", line_in_file(numbers, fc_log_int(digits, G_MAXINT)));
    return FALSE;
}

/* Turns the excerpt's lines into the file's, in everything that names `path`. */
static void renumber(FcMeasurements *measurements, const char *path, GArray *numbers,
                     guint first_warning) {
    static FcPattern place = {.text = "(?<=:)\\d+(?=: )|(?<=line )\\d+(?=\\))"};
    GArray *const lists[] = {measurements->rows, measurements->pairs};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            FcMeasurement *row = &g_array_index(lists[list], FcMeasurement, i);
            row->line = g_str_equal(row->file, path) ? line_in_file(numbers, row->line) : row->line;
        }
    }
    for (guint i = 0; i < measurements->wrong->len; i++) {
        FcWrongValues *row = &g_array_index(measurements->wrong, FcWrongValues, i);
        row->line = g_str_equal(row->file, path) ? line_in_file(numbers, row->line) : row->line;
    }
    for (guint i = first_warning; i < measurements->warnings->len; i++) {
        g_autofree char *warning = measurements->warnings->pdata[i];
        measurements->warnings->pdata[i] = g_regex_replace_eval(
            fc_pattern_regex(&place), warning, -1, 0, 0, renumber_match, numbers, NULL);
    }
}

static bool is_long_log(const char *path) {
    bool more = false;
    g_autofree char *start = read_start(path, SHORT_BYTES, &more);
    return more && !FC_READER_NCCL_JSON.recognises(start) && !FC_READER_CSV.recognises(start);
}

void fc_inspect_file(FcMeasurements *measurements, const char *path,
                     const FcMeasurementHints *hints) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree char *text = is_long_log(path) ? sift(path, numbers, measurements->warnings)
                                              : fc_file_read_text(path, &error);
    const guint first_warning = measurements->warnings->len;
    if (text != NULL) {
        (void)fc_measurements_inspect(measurements, path, text, hints, &error);
    }
    if (error != NULL) {
        g_ptr_array_add(measurements->warnings, g_strdup(error->message));
    }
    if (numbers->len > 0) {
        renumber(measurements, path, numbers, first_warning);
    }
}

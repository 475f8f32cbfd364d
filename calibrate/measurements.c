#include "calibrate/measurements.h"

#include "base/file.h"
#include "calibrate/readers/readers.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_BLOCK_BYTES = 4096, MOST_FILES_NAMED = 5 };

/* The strictest tests come first: any text may hold a line that looks like a log's. */
static const FcReader *const READERS[] = {&FC_READER_BENCH_LOG, &FC_READER_NCCL_JSON,
                                          &FC_READER_CSV, &FC_READER_HCCL_LOG, &FC_READER_NCCL_LOG};

typedef struct {
    FcMeasurements *measurements;
    const FcMeasurementHints *hints;
    GHashTable *visited; /* real paths of folders, since links can form a loop */
    GPtrArray *unknown;  /* paths of files of no known kind */
} Walk;

typedef enum {
    READ_ROWS,
    READ_SET_ASIDE, /* a folder may hold it without a warning */
    READ_NOTHING_USABLE,
    READ_UNKNOWN_KIND,
    READ_FAILED
} Outcome;

FcMeasurements *fc_measurements_new(void) {
    FcMeasurements *measurements = g_new(FcMeasurements, 1);
    *measurements = (FcMeasurements){.rows = g_array_new(FALSE, FALSE, sizeof(FcMeasurement)),
                                     .warnings = g_ptr_array_new_with_free_func(g_free),
                                     .pairs = g_array_new(FALSE, FALSE, sizeof(FcMeasurement)),
                                     .wrong = g_array_new(FALSE, FALSE, sizeof(FcWrongValues)),
                                     .names = g_string_chunk_new(NAME_BLOCK_BYTES)};
    return measurements;
}

void fc_measurements_free(FcMeasurements *measurements) {
    if (measurements != NULL) {
        g_array_unref(measurements->rows);
        g_ptr_array_unref(measurements->warnings);
        g_array_unref(measurements->pairs);
        g_array_unref(measurements->wrong);
        g_string_chunk_free(measurements->names);
        g_free(measurements);
    }
}

static char *known_kinds(void) {
    GString *kinds = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        g_string_append_printf(kinds, "%s%s", i > 0 ? "; " : "", READERS[i]->name);
    }
    return g_string_free(kinds, FALSE);
}

/* What follows the mark of a file that is not measurements, or NULL. */
static const char *reason_to_set_aside(const char *text) {
    const char *mark =
        g_str_has_prefix(text, FC_NOT_MEASUREMENTS) ? text : strstr(text, "\n" FC_NOT_MEASUREMENTS);
    return mark != NULL ? mark + (*mark == '\n') + strlen(FC_NOT_MEASUREMENTS) : NULL;
}

static const FcReader *reader_of(const char *text) {
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        if (READERS[i]->recognises(text)) {
            return READERS[i];
        }
    }
    return NULL;
}

/* Sets `error` for every outcome but READ_ROWS. */
static Outcome read_file(const Walk *walk, const char *path, GError **error) {
    g_autofree char *text = fc_file_read_text(path, error);
    if (text == NULL) {
        return READ_NOTHING_USABLE;
    }
    const char *reason = reason_to_set_aside(text);
    if (reason != NULL) {
        (void)fc_fail(error, "%s is marked as not for calibration: %.*s", path,
                      (int)strcspn(reason, "\n"), reason);
        return READ_SET_ASIDE;
    }
    const FcReader *reader = reader_of(text);
    if (reader != NULL) {
        g_autoptr(FcSource) source = fc_source_new(walk->measurements, path, walk->hints);
        if (!reader->read(source, text, error)) {
            return READ_FAILED;
        }
        return fc_source_finish(source, error)         ? READ_ROWS
               : fc_source_has_only_other_rows(source) ? READ_SET_ASIDE
                                                       : READ_NOTHING_USABLE;
    }
    g_autofree char *kinds = known_kinds();
    (void)fc_fail(error, "%s %s; give one of: %s", path,
                  *g_strchug(text) == '\0' ? "is empty" : "holds no measurements of a known kind",
                  kinds);
    return READ_UNKNOWN_KIND;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_folder(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &cause);
    if (folder == NULL) {
        (void)fc_fail(error, "cannot read %s: %s", path, cause->message);
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
        if (name[0] != '.') {
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
        }
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

/* One crashed job should not make a folder of good runs unreadable. */
static bool read_member(const Walk *walk, const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    /* Opening a pipe would wait for ever. */
    const Outcome outcome = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                ? read_file(walk, path, &cause)
                                : READ_UNKNOWN_KIND;
    if (outcome == READ_FAILED) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (outcome == READ_UNKNOWN_KIND) {
        g_ptr_array_add(walk->unknown, g_strdup(path));
    } else if (outcome == READ_NOTHING_USABLE && cause != NULL) {
        g_ptr_array_add(walk->measurements->warnings, g_strdup(cause->message));
    }
    return true;
}

static bool read_tree(const Walk *walk, const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return read_member(walk, path, error);
    }
    char *real = realpath(path, NULL);
    if (real != NULL && !g_hash_table_add(walk->visited, real)) {
        return true;
    }
    g_autoptr(GPtrArray) members = list_folder(path, error);
    bool ok = members != NULL;
    for (guint i = 0; ok && i < members->len; i++) {
        ok = read_tree(walk, members->pdata[i], error);
    }
    return ok;
}

static char *describe_unknown(const char *folder, const GPtrArray *unknown) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: skipped %u file%s of no known kind", folder, unknown->len,
                    unknown->len == 1 ? "" : "s");
    for (guint i = 0; i < unknown->len && i <= MOST_FILES_NAMED; i++) {
        const char *name = (const char *)unknown->pdata[i] + strlen(folder);
        g_string_append_printf(text, "%s %s", i == 0 ? ":" : ",",
                               i < MOST_FILES_NAMED ? name + strspn(name, "/") : "...");
    }
    return g_string_free(text, FALSE);
}

static bool read_folder(Walk walk, const char *path, GError **error) {
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new_with_free_func(g_free);
    walk.visited = visited;
    walk.unknown = unknown;
    GPtrArray *warnings = walk.measurements->warnings;
    const guint rows_before = walk.measurements->rows->len;
    const guint warnings_before = warnings->len;
    if (!read_tree(&walk, path, error)) {
        return false;
    }
    if (unknown->len > 0) {
        g_ptr_array_add(warnings, describe_unknown(path, unknown));
    }
    if (walk.measurements->rows->len == rows_before) {
        return fc_fail(error, "the folder %s holds no usable measurement: %s", path,
                       warnings->len > warnings_before ? (char *)warnings->pdata[warnings_before]
                                                       : "it is empty of results");
    }
    return true;
}

bool fc_measurements_read(FcMeasurements *measurements, const char *path,
                          const FcMeasurementHints *hints, GError **error) {
    static const FcMeasurementHints NO_HINTS = {0};
    const Walk walk = {.measurements = measurements, .hints = hints != NULL ? hints : &NO_HINTS};
    const guint rows_before = measurements->rows->len;
    const guint warnings_before = measurements->warnings->len;
    const guint pairs_before = measurements->pairs->len;
    const guint wrong_before = measurements->wrong->len;
    const bool ok = g_file_test(path, G_FILE_TEST_IS_DIR)
                        ? read_folder(walk, path, error)
                        : read_file(&walk, path, error) == READ_ROWS;
    if (!ok) {
        g_array_set_size(measurements->rows, rows_before);
        g_array_set_size(measurements->pairs, pairs_before);
        g_array_set_size(measurements->wrong, wrong_before);
        g_ptr_array_set_size(measurements->warnings, (int)warnings_before);
    }
    return ok;
}

bool fc_measurements_recognise(const char *head) {
    return reader_of(head) != NULL;
}

/* A campaign names the hosts of a check in its mark, since hccl_test does not print them. */
static const char *hosts_of_check(FcSource *source, const char *text) {
    static const char LEAD[] = "a check on ";
    const char *reason = reason_to_set_aside(text);
    if (reason == NULL || !g_str_has_prefix(reason, LEAD)) {
        return NULL;
    }
    reason += strlen(LEAD);
    g_autofree char *list = g_strndup(reason, strcspn(reason, "\n"));
    g_auto(GStrv) hosts = g_strsplit(list, " ", -1);
    return fc_source_keep_hosts(source, (const char **)hosts, g_strv_length(hosts));
}

bool fc_measurements_inspect(FcMeasurements *measurements, const char *path, const char *text,
                             const FcMeasurementHints *hints, GError **error) {
    const FcReader *reader = reader_of(text);
    if (reader == NULL) {
        return true;
    }
    g_autoptr(FcSource) source = fc_source_new(measurements, path, hints);
    source->hosts = hosts_of_check(source, text);
    if (!reader->read(source, text, error)) {
        return false;
    }
    g_autoptr(GError) nothing_usable = NULL;
    if (source->omissions->len > 0 && !fc_source_finish(source, &nothing_usable)) {
        g_ptr_array_add(measurements->warnings, g_strdup(nothing_usable->message));
    }
    return true;
}

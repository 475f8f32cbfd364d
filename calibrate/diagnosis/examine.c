#include "calibrate/diagnosis/examine.h"

#include "calibrate/diagnosis/benchmarks/benchmarks.h"
#include "calibrate/diagnosis/logs/logs.h"
#include "calibrate/diagnosis/traces/traces.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { HEAD_BYTES = 1 << 16, MOST_FILES_NAMED = 5 };

static const FcExaminer *const EXAMINERS[] = {
    &FC_LOG_EXAMINER,
    &FC_TRACE_EXAMINER,
    &FC_BENCHMARK_EXAMINER,
};
enum { KINDS = G_N_ELEMENTS(EXAMINERS) };

typedef struct {
    GPtrArray *of_kind[KINDS]; /* paths, borrowed from `read` */
    GPtrArray *read;
    GHashTable *seen; /* real paths, so that a file named twice counts once */
    GPtrArray *warnings;
} Sorting;

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool is_first_visit(GHashTable *visited, const char *path) {
    char *real = realpath(path, NULL);
    return real == NULL || g_hash_table_add(visited, real);
}

static void walk(const char *path, GHashTable *visited, GPtrArray *files) {
    g_autoptr(GDir) folder = is_first_visit(visited, path) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *member = g_build_filename(path, name, NULL);
        if (name[0] != '.' && g_file_test(member, G_FILE_TEST_IS_DIR)) {
            walk(member, visited, files);
        } else if (name[0] != '.' && g_file_test(member, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(files, g_steal_pointer(&member));
        }
    }
}

GPtrArray *fc_files_under(const char *path) {
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
        walk(path, visited, files);
        g_ptr_array_sort(files, compare_paths);
    } else {
        g_ptr_array_add(files, g_strdup(path));
    }
    return files;
}

static bool read_head(const char *path, char *head, size_t *length, GError **error) {
    gzFile file = gzopen(path, "rb");
    if (file == NULL) {
        return fc_fail(error, "cannot read %s: %s; check the path", path, g_strerror(errno));
    }
    const int count = gzread(file, head, HEAD_BYTES);
    gzclose(file);
    if (count < 0) {
        return fc_fail(error, "cannot read %s: the file is damaged; copy it again", path);
    }
    head[count] = '\0';
    *length = (size_t)count;
    return true;
}

static bool sort_file(Sorting *sorting, const char *path, bool *known, GError **error) {
    /* A pipe can be read only once, so it is taken for a log unseen. */
    const bool pipe =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *head = g_malloc(HEAD_BYTES + 1);
    size_t length = 0;
    if (!pipe && !read_head(path, head, &length, error)) {
        return false;
    }
    bool takes[KINDS];
    *known = false;
    for (size_t k = 0; k < KINDS; k++) {
        takes[k] =
            pipe ? EXAMINERS[k] == &FC_LOG_EXAMINER : EXAMINERS[k]->recognises(path, head, length);
        *known |= takes[k];
    }
    if (*known && is_first_visit(sorting->seen, path)) {
        char *kept = g_strdup(path);
        g_ptr_array_add(sorting->read, kept);
        for (size_t k = 0; k < KINDS; k++) {
            if (takes[k]) {
                g_ptr_array_add(sorting->of_kind[k], kept);
            }
        }
    }
    return true;
}

static bool refuse(const char *path, const char *why, GError **error) {
    g_autoptr(GString) kinds = g_string_new(NULL);
    for (size_t k = 0; k < KINDS; k++) {
        g_string_append_printf(kinds, "%s%s", k > 0 ? "; " : "", EXAMINERS[k]->name);
    }
    return fc_fail(error,
                   "%s %s; give one of: %s (NCCL writes its log only with NCCL_DEBUG=INFO or WARN)",
                   path, why, kinds->str);
}

/* One unreadable file does not make a folder unreadable. */
static bool sort_folder(Sorting *sorting, const char *folder, GError **error) {
    g_autoptr(GPtrArray) files = fc_files_under(folder);
    g_autoptr(GString) names = g_string_new(NULL);
    guint unknown = 0;
    bool any = false;
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GError) cause = NULL;
        bool known = false;
        if (!sort_file(sorting, files->pdata[i], &known, &cause)) {
            fc_lines_add(sorting->warnings, "%s", cause->message);
        } else if (!known && unknown++ <= MOST_FILES_NAMED) {
            const char *name = (const char *)files->pdata[i] + strlen(folder);
            g_string_append_printf(names, "%s %s", unknown == 1 ? ":" : ",",
                                   unknown <= MOST_FILES_NAMED ? name + strspn(name, "/") : "...");
        }
        any |= known;
    }
    if (unknown > 0) {
        fc_lines_add(sorting->warnings, "%s: skipped %u file%s of no known kind%s", folder, unknown,
                     unknown == 1 ? "" : "s", names->str);
    }
    return any || refuse(folder, "holds no readable file of a known kind", error);
}

static bool sort_path(Sorting *sorting, const char *path, GError **error) {
    bool known = false;
    GStatBuf status;
    const bool empty = g_stat(path, &status) == 0 && status.st_size == 0;
    return g_file_test(path, G_FILE_TEST_IS_DIR)
               ? sort_folder(sorting, path, error)
               : sort_file(sorting, path, &known, error) &&
                     (known || refuse(path, empty ? "is empty" : "is of no known kind", error));
}

static bool examine_kinds(const FcExamination *examination, const Sorting *sorting,
                          GError **error) {
    for (size_t k = 0; k < KINDS; k++) {
        GPtrArray *paths = sorting->of_kind[k];
        if (paths->len == 0) {
            continue;
        }
        fc_lines_add(examination->report->preface, "Read as %s: %u file%s.", EXAMINERS[k]->name,
                     paths->len, paths->len == 1 ? "" : "s");
        g_ptr_array_sort(paths, compare_paths);
        g_ptr_array_add(paths, NULL);
        if (!EXAMINERS[k]->examine(examination, (const char *const *)paths->pdata, error)) {
            return false;
        }
    }
    return true;
}

bool fc_examine(const FcExamination *examination, const char *const *paths, GPtrArray *read,
                GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Sorting sorting = {.read = read, .seen = seen, .warnings = examination->report->warnings};
    for (size_t k = 0; k < KINDS; k++) {
        sorting.of_kind[k] = g_ptr_array_new();
    }
    bool ok = true;
    for (; *paths != NULL && ok; paths++) {
        ok = sort_path(&sorting, *paths, error);
    }
    ok = ok && examine_kinds(examination, &sorting, error);
    for (size_t k = 0; k < KINDS; k++) {
        g_ptr_array_unref(sorting.of_kind[k]);
    }
    return ok;
}

#include "base/folder.h"

#include "base/names.h"
#include "base/report.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>

enum { DEEPEST = 32, MOST_ENTRIES = 1 << 20, MOST_FILES_NAMED = 5 };

typedef struct {
    const char *top;
    GHashTable *visited; /* "DEVICE:INODE" of folders, since links can form a loop */
    GPtrArray *files;
    GPtrArray *warnings;
    int entries;
} Walk;

static bool walk_path(Walk *walk, const char *path, int depth, GError **error);

static bool walk_folder(Walk *walk, const char *path, int depth, GError **error) {
    if (depth > DEEPEST) {
        return fc_fail(error, "%s has folders more than %d deep; name one nearer the files",
                       walk->top, DEEPEST);
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &cause);
    if (folder == NULL) {
        fc_lines_add(walk->warnings, "cannot read %s: %s", path, cause->message);
        return depth > 0 || fc_fail(error, "cannot read %s: %s", path, cause->message);
    }
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(folder)) != NULL;) {
        if (++walk->entries > MOST_ENTRIES) {
            return fc_fail(error, "%s holds more than %d files; name a folder within it", walk->top,
                           MOST_ENTRIES);
        }
        if (name[0] != '.') {
            g_ptr_array_add(members, g_build_filename(path, name, NULL));
        }
    }
    g_ptr_array_sort(members, fc_compare_texts);
    bool going = true;
    for (guint i = 0; i < members->len && going; i++) {
        going = walk_path(walk, members->pdata[i], depth + 1, error);
    }
    return going;
}

/* Pipes are passed over, since opening one would wait for ever. */
static bool walk_path(Walk *walk, const char *path, int depth, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        fc_lines_add(walk->warnings, "cannot read %s: %s", path, g_strerror(errno));
        return true;
    }
    if (S_ISREG(status.st_mode)) {
        g_ptr_array_add(walk->files, g_strdup(path));
    }
    return !S_ISDIR(status.st_mode) ||
           !g_hash_table_add(walk->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                            (uintmax_t)status.st_ino)) ||
           walk_folder(walk, path, depth, error);
}

GPtrArray *fc_files_under(const char *path, GPtrArray *warnings, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(files, g_strdup(path));
    } else if (!walk_path(&(Walk){path, visited, files, warnings, 0}, path, 0, error)) {
        return NULL;
    }
    return g_steal_pointer(&files);
}

void fc_warn_of_unknown_files(const char *folder, const GPtrArray *paths, GPtrArray *warnings) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < paths->len && i <= MOST_FILES_NAMED; i++) {
        const char *name = (const char *)paths->pdata[i] + strlen(folder);
        g_string_append_printf(names, "%s %s", i == 0 ? ":" : ",",
                               i < MOST_FILES_NAMED ? name + strspn(name, "/") : "...");
    }
    if (paths->len > 0) {
        fc_lines_add(warnings, "%s: skipped %u file%s of no known kind%s", folder, paths->len,
                     paths->len == 1 ? "" : "s", names->str);
    }
}

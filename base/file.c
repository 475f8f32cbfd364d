#include "base/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { LARGEST_TEXT_MIB = 256, BLOCK_BYTES = 1 << 16 };

static bool read_bytes(const char *path, GString *bytes, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return fc_fail(error, "%s is a folder; name a file", path);
    }
    gzFile file = gzopen(path, "rb");
    if (file == NULL) {
        return fc_fail(error, "cannot read %s: %s; check the path", path, g_strerror(errno));
    }
    const size_t limit = (size_t)LARGEST_TEXT_MIB << 20;
    char block[BLOCK_BYTES];
    int count = 0;
    while (bytes->len <= limit && (count = gzread(file, block, sizeof block)) > 0) {
        g_string_append_len(bytes, block, count);
    }
    gzclose(file);
    if (count < 0) {
        return fc_fail(error, "cannot read %s: the file is damaged; copy it again", path);
    }
    if (bytes->len > limit) {
        return fc_fail(error, "%s has more than %d MiB of text; split it", path, LARGEST_TEXT_MIB);
    }
    return true;
}

/* NULL for an encoding of single bytes. */
static const char *wide_encoding(const GString *bytes) {
    const unsigned char *start = (const unsigned char *)bytes->str;
    if (bytes->len < 4) {
        return NULL;
    }
    if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1] && !start[3])) {
        return "UTF-16LE";
    }
    if ((start[0] == 0xfe && start[1] == 0xff) || (start[1] && !start[0] && !start[2])) {
        return "UTF-16BE";
    }
    return NULL;
}

static char *decode(GString *bytes) {
    const char *wide = wide_encoding(bytes);
    if (wide != NULL) {
        return g_convert(bytes->str, (gssize)bytes->len, "UTF-8", wide, NULL, NULL, NULL);
    }
    /* A log that a crash cut short can hold runs of NULs. */
    for (size_t i = 0; i < bytes->len; i++) {
        if (bytes->str[i] == '\0') {
            bytes->str[i] = ' ';
        }
    }
    char *text = NULL;
    if (!g_utf8_validate(bytes->str, -1, NULL)) {
        text = g_convert(bytes->str, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    }
    return text != NULL ? text : g_utf8_make_valid(bytes->str, -1);
}

static void drop_bom_and_carriage_returns(char *text) {
    const char *from = g_str_has_prefix(text, "\ufeff") ? text + strlen("\ufeff") : text;
    for (; *from != '\0'; from++) {
        if (*from != '\r') {
            *text++ = *from;
        } else if (from[1] != '\n') {
            *text++ = '\n';
        }
    }
    *text = '\0';
}

char *fc_file_read_text(const char *path, GError **error) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!read_bytes(path, bytes, error)) {
        return NULL;
    }
    char *text = decode(bytes);
    if (text == NULL) {
        (void)fc_fail(error, "%s is not text; save it as UTF-8", path);
        return NULL;
    }
    drop_bom_and_carriage_returns(text);
    return text;
}

static bool write_in_place(const char *path, const GString *text, GError **error) {
    FILE *file = g_fopen(path, "w");
    const bool written = file != NULL && fwrite(text->str, 1, text->len, file) == text->len;
    if (file == NULL || fclose(file) != 0 || !written) {
        return fc_fail_system(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    return true;
}

bool fc_file_check_place(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return fc_fail(error, "cannot write %s: it is a folder; name a file", path);
    }
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        return fc_fail(error, "cannot write %s: there is no folder %s; make it first", path,
                       folder);
    }
    return true;
}

bool fc_file_write(const char *path, const GString *text, GError **error) {
    if (!fc_file_check_place(path, error)) {
        return false;
    }
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return write_in_place(path, text, error);
    }
    /* Replace what a symbolic link points to, not the link. */
    g_autofree char *resolved = realpath(path, NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents(resolved != NULL ? resolved : path, text->str, (gssize)text->len,
                             &cause)) {
        return fc_fail_system(error, "cannot write %s: %s", path, cause->message);
    }
    return true;
}

static bool same_entry(const GStatBuf *a, const GStatBuf *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool fc_same_file(const char *a, const char *b) {
    GStatBuf first;
    GStatBuf second;
    if (g_stat(a, &first) == 0) {
        return S_ISREG(first.st_mode) && g_stat(b, &second) == 0 && same_entry(&first, &second);
    }
    g_autofree char *name_a = g_path_get_basename(a);
    g_autofree char *name_b = g_path_get_basename(b);
    g_autofree char *folder_a = g_path_get_dirname(a);
    g_autofree char *folder_b = g_path_get_dirname(b);
    return g_str_equal(name_a, name_b) && g_stat(folder_a, &first) == 0 &&
           g_stat(folder_b, &second) == 0 && same_entry(&first, &second);
}

#include "base/ranges.h"

#include "base/names.h"

#include <string.h>

#define SPACES " \t\r\n"

static bool take_number(const char **cursor, const char *stem, int *number) {
    *cursor += strspn(*cursor, SPACES);
    const bool taken =
        fc_name_take_numbered(cursor, stem, number) || fc_name_take_numbered(cursor, "", number);
    *cursor += strspn(*cursor, SPACES);
    return taken;
}

static bool parse_range(const char *text, const char *stem, int *first, int *last) {
    if (!take_number(&text, stem, first)) {
        return false;
    }
    *last = *first;
    if (*text == '-') {
        text++;
        if (!take_number(&text, stem, last)) {
            return false;
        }
    }
    return *text == '\0' && *first <= *last;
}

/* A bracket between digits leaves a gap, to be refused: node1[0,5] is not node10 and node5. */
static char *without_brackets(const char *text) {
    GString *bare = g_string_new(*text != '\0' ? "" : " ");
    for (const char *c = text; *c != '\0'; c++) {
        const bool splits_a_number =
            bare->len > 0 && g_ascii_isdigit(bare->str[bare->len - 1]) && g_ascii_isdigit(c[1]);
        if (*c != '[' && *c != ']') {
            g_string_append_c(bare, *c);
        } else if (splits_a_number || bare->len == 0) {
            g_string_append_c(bare, ' ');
        }
    }
    return g_string_free(bare, FALSE);
}

bool fc_parse_ranges(const char *text, const char *stem, int count, GArray *numbers,
                     GError **error) {
    g_autofree char *bare = without_brackets(text);
    g_auto(GStrv) ranges = g_strsplit(bare, ",", -1);
    g_autofree bool *seen = g_new0(bool, count + 1);
    for (char **range = ranges; *range != NULL; range++) {
        int first = 0;
        int last = 0;
        if (!parse_range(*range, stem, &first, &last)) {
            return fc_fail(error, "'%s' is not a list of %ss; write it like %s[0-3,8]", text, stem,
                           stem);
        }
        if (last >= count) {
            return fc_fail(error, "there is no %s%d; there are %d, numbered from 0", stem, last,
                           count);
        }
        for (int number = first; number <= last; number++) {
            if (seen[number]) {
                return fc_fail(error, "%s%d is listed twice; list it once", stem, number);
            }
            seen[number] = true;
            g_array_append_val(numbers, number);
        }
    }
    return true;
}

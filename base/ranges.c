#include "base/ranges.h"

#include "base/names.h"

#include <string.h>

static bool take_number(const char **cursor, const char *stem, int *number) {
    *cursor += strspn(*cursor, " ");
    const bool taken =
        fc_name_take_numbered(cursor, stem, number) || fc_name_take_numbered(cursor, "", number);
    *cursor += strspn(*cursor, " ");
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

bool fc_parse_ranges(const char *text, const char *stem, int count, GArray *numbers,
                     GError **error) {
    g_autoptr(GString) bare = g_string_new(text);
    g_string_replace(bare, "[", "", 0);
    g_string_replace(bare, "]", "", 0);
    g_auto(GStrv) ranges = g_strsplit(bare->len > 0 ? bare->str : " ", ",", -1);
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

#include "platforms/hostlist.h"

#include <string.h>

/* Under libFuzzer a million names take so long that they pass for a hang. */
#ifdef FC_FUZZING
enum { MOST_HOSTS = 1 << 11 };
#else
enum { MOST_HOSTS = 1 << 20 };
#endif
enum { MOST_DIGITS = 9, LONGEST_NAME = 255 };
#define DIGITS "0123456789"

bool fc_is_host_name(const char *name) {
    const size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z DIGITS "._-");
    return length > 0 && length <= LONGEST_NAME && name[length] == '\0' && *name != '-';
}

/* Returns how many digits it had, or 0. */
static int take_number(const char **cursor, int *number) {
    const int digits = (int)strspn(*cursor, DIGITS);
    if (digits == 0 || digits > MOST_DIGITS) {
        return 0;
    }
    *number = (int)g_ascii_strtoll(*cursor, NULL, 10);
    *cursor += digits;
    return digits;
}

/* Adds each name that starts with `stem` and goes on as `rest` says. */
static bool expand(const char *stem, const char *rest, GPtrArray *names) {
    const size_t plain = strcspn(rest, "[]");
    const char *close = strchr(rest, ']');
    if (names->len >= MOST_HOSTS || strlen(stem) + plain > LONGEST_NAME) {
        return false;
    }
    if (rest[plain] == '\0') {
        g_ptr_array_add(names, g_strconcat(stem, rest, NULL));
        return true;
    }
    if (rest[plain] == ']' || close == NULL) {
        return false;
    }
    for (const char *cursor = rest + plain; cursor != close;) {
        cursor += 1 + strspn(cursor + 1, " ");
        int first = 0;
        const int width = take_number(&cursor, &first);
        int last = first;
        if (*cursor == '-') {
            cursor++;
            last = take_number(&cursor, &last) > 0 ? last : -1;
        }
        if (width == 0 || last < first || (*cursor != ',' && cursor != close)) {
            return false;
        }
        for (int number = first; number <= last; number++) {
            g_autofree char *longer =
                g_strdup_printf("%s%.*s%0*d", stem, (int)plain, rest, width, number);
            if (!expand(longer, close + 1, names)) {
                return false;
            }
        }
    }
    return true;
}

GStrv fc_hostlist_expand(const char *list, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *start = list; *start != '\0';) {
        const char *end = start;
        for (bool inside = false; *end != '\0' && (inside || strchr(", \t\n", *end) == NULL);
             end++) {
            inside = *end == '[' || (inside && *end != ']');
        }
        g_autofree char *item = g_strndup(start, end - start);
        if (*item != '\0' && !expand("", item, names)) {
            (void)fc_fail(
                error, "'%.80s' is not a list of at most %d hosts; write it like dgx[001-016,020]",
                item, MOST_HOSTS);
            return NULL;
        }
        start = end + (*end != '\0');
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&names), FALSE);
}

/* Where the digits that end a name begin; its length if it has none that a range can hold. */
static size_t stem_length(const char *name) {
    const size_t length = strlen(name);
    size_t stem = length;
    while (stem > 0 && g_ascii_isdigit(name[stem - 1])) {
        stem--;
    }
    return length - stem > MOST_DIGITS ? length : stem;
}

static bool share_stem(const char *name, const char *other) {
    const size_t stem = stem_length(name);
    return other != NULL && name[stem] != '\0' && stem_length(other) == stem &&
           other[stem] != '\0' && strncmp(name, other, stem) == 0;
}

/* How many names from the first on count up by one, padded as it is. */
static int run_length(const char *const *names) {
    const size_t stem = stem_length(names[0]);
    const int first = (int)g_ascii_strtoll(names[0] + stem, NULL, 10);
    int length = 1;
    for (; share_stem(names[0], names[length]); length++) {
        g_autofree char *next =
            g_strdup_printf("%0*d", (int)strlen(names[0] + stem), first + length);
        if (!g_str_equal(next, names[length] + stem)) {
            break;
        }
    }
    return length;
}

char *fc_hostlist_compress(const char *const *names) {
    GString *list = g_string_new(NULL);
    while (*names != NULL) {
        const char *first = *names;
        g_string_append(list, list->len > 0 ? "," : "");
        if (!share_stem(first, names[1])) {
            g_string_append(list, *names++);
            continue;
        }
        const size_t stem = stem_length(first);
        g_string_append_len(list, first, (gssize)stem);
        for (char mark = '['; share_stem(first, *names); mark = ',') {
            const int length = run_length(names);
            g_string_append_printf(list, "%c%s", mark, *names + stem);
            if (length > 1) {
                g_string_append_printf(list, "-%s", names[length - 1] + stem);
            }
            names += length;
        }
        g_string_append_c(list, ']');
    }
    return g_string_free(list, FALSE);
}

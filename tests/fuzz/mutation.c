#include "tests/fuzz/mutation.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"
#define WORD G_CSET_a_2_z G_CSET_A_2_Z DIGITS "_-."

enum { MOST_EDITS = 3, LONGEST_PIECE = 12, MOST_REPEATS_LOG2 = 11 };

/* clang-format off */
static const char *const NUMBERS[] = {
    "0", "1", "2", "3", "7", "8", "64", "65", "255", "4096", "65536", "1048576", "1048577",
    "999999999", "2147483647", "2147483648", "4294967296", "1125899906842624",
    "9223372036854775807", "18446744073709551616", "-1", "-2147483648", "-9223372036854775808",
    "0.5", "00", "1e-9", "1e-320", "1e18", "1e308", "1e999", "nan", "inf", ""};
static const char *const MARKS[] = {
    "\"", "'", "\\", ",", ";", ":", "=", "-", "..", "/", "%", "%s", "#", "$", "(", ")", "[", "]",
    "{", "}", "<", "&", "|", " ", "\t", "\n", "\r", "\033[", "\xff", "\xc3", "\u00e9", "\u00a0"};
/* clang-format on */

typedef struct {
    size_t start;
    size_t length;
} Span;

static size_t below(GRand *random, size_t count) {
    return count > 0 ? g_rand_int(random) % count : 0;
}

static bool is_in(char c, const char *set) {
    return set != NULL ? c != '\0' && strchr(set, c) != NULL : c != '\n';
}

/* A run of the characters in `set`, or a line for NULL. Every run is as likely as another. */
static Span pick_run(const GString *text, GRand *random, const char *set) {
    Span picked = {0};
    for (size_t start = 0, end = 0, seen = 0; start < text->len; start = ++end) {
        while (end < text->len && is_in(text->str[end], set)) {
            end++;
        }
        if (end > start && below(random, ++seen) == 0) {
            picked = (Span){start, end - start + (set == NULL && end < text->len)};
        }
    }
    return picked;
}

static void replace(GString *text, Span span, const char *with) {
    g_string_erase(text, (gssize)span.start, (gssize)span.length);
    g_string_insert(text, (gssize)span.start, with);
}

static char *copy_of(const GString *text, Span span) {
    return g_strndup(text->str + span.start, span.length);
}

static void repeat(GString *text, Span span, size_t times) {
    g_autoptr(GString) pieces = g_string_new(NULL);
    for (size_t i = 0; i < times; i++) {
        g_string_append_len(pieces, text->str + span.start, (gssize)span.length);
    }
    replace(text, (Span){span.start, 0}, pieces->str);
}

/* Before another attribute, where the text has any. */
static void add_attribute(GString *text, GRand *random, const char *name, const char *value) {
    const size_t equals = pick_run(text, random, "=").start;
    const char *space = g_strrstr_len(text->str, (gssize)equals, " ");
    g_autofree char *attribute = g_strdup_printf(" %s=\"%s\"", name, value);
    replace(text, (Span){space != NULL ? (size_t)(space - text->str) : equals, 0}, attribute);
}

static void edit(GString *text, GRand *random, const GPtrArray *words) {
    const char *number = NUMBERS[below(random, G_N_ELEMENTS(NUMBERS))];
    g_autofree char *word = words != NULL && words->len > 0 && g_rand_boolean(random)
                                ? g_strdup(words->pdata[below(random, words->len)])
                                : copy_of(text, pick_run(text, random, WORD));
    const Span line = pick_run(text, random, NULL);
    const size_t place = below(random, text->len + 1);
    const size_t piece = 1 + below(random, LONGEST_PIECE);
    g_autofree char *other_line = copy_of(text, pick_run(text, random, NULL));
    switch (below(random, 16)) {
    case 0:
    case 1:
    case 2:
        replace(text, pick_run(text, random, WORD), word);
        break;
    case 3:
        replace(text, line, "");
        break;
    case 4:
        replace(text, (Span){line.start, 0}, other_line);
        break;
    case 5:
        replace(text, (Span){place, 0}, MARKS[below(random, G_N_ELEMENTS(MARKS))]);
        break;
    case 6:
        repeat(text, (Span){place, MIN(piece, text->len - place)},
               (size_t)1 << below(random, MOST_REPEATS_LOG2));
        break;
    case 7:
        add_attribute(text, random, word, number);
        break;
    case 8:
        replace(text, (Span){place, 0}, word);
        break;
    case 9:
        g_string_truncate(text, place);
        break;
    default:
        replace(text, pick_run(text, random, g_rand_boolean(random) ? DIGITS : DIGITS "."), number);
    }
}

void fuzz_mutate(GString *text, GRand *random, const GPtrArray *words) {
    for (size_t edits = 1 + below(random, MOST_EDITS); edits > 0; edits--) {
        edit(text, random, words);
    }
}

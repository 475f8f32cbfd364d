/* The libFuzzer program: `fabricast-fuzz TARGET [libFuzzer's flags] [CORPUS or INPUT...]`. Without
 * arguments it lists the targets. */
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/targets.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

static const FuzzTarget *target;
static GPtrArray *dictionary;
static char *seed_flag;

/* The short strings of the parser's own code, so that the dictionary cannot fall behind it. */
static GPtrArray *gather_words(const char *patterns) {
    g_autoptr(GRegex) string = g_regex_new("(?<!')\"((?:[^\"\\\\\n]|\\\\.)*)\"", 0, 0, NULL);
    g_autoptr(GRegex) word = g_regex_new("^(?!xs:)[^%\\\\]{1,40}$", 0, 0, NULL);
    g_autoptr(GPtrArray) paths = fuzz_files(patterns);
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *code = NULL;
        g_autoptr(GMatchInfo) match = NULL;
        g_assert(g_file_get_contents(paths->pdata[i], &code, NULL, NULL));
        for (g_regex_match(string, code, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *text = g_match_info_fetch(match, 1);
            if (g_regex_match(word, text, 0, NULL) && !g_str_has_suffix(text, ".h") &&
                !g_ptr_array_find_with_equal_func(words, text, g_str_equal, NULL)) {
                g_ptr_array_add(words, g_steal_pointer(&text));
            }
        }
    }
    return words;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it. */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *name = *count > 1 ? (*arguments)[1] : NULL;
    for (target = FUZZ_TARGETS; target->name != NULL && g_strcmp0(target->name, name) != 0;
         target++) {
    }
    if (target->name == NULL) {
        for (target = FUZZ_TARGETS; target->name != NULL; target++) {
            (void)puts(target->name);
        }
        exit(name != NULL ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    dictionary = gather_words(target->sources);
    g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
    g_ptr_array_extend_and_steal(seeds, fuzz_regressions(target));
    g_ptr_array_add(seeds, NULL);
    g_autofree char *list = g_strjoinv(",", (char **)seeds->pdata);
    seed_flag = g_strconcat("-seed_inputs=", list, NULL);
    (*arguments)[1] = seed_flag;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    (void)fuzz_run(target, (const char *)bytes, length, NULL);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    if (seed % 3 == 0) {
        return LLVMFuzzerMutate(bytes, length, room);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)length);
    fuzz_mutate(text, random, dictionary);
    length = MIN(text->len, room);
    memcpy(bytes, text->str, length);
    return length;
}

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A text in which many cues are sought. It notes which pairs of letters occur, and that rules out
 * most cues several times sooner than strstr() would. */

enum { FC_SIEVE_SLOTS = 1024 };

typedef struct {
    const char *text;
    bool has_pair[FC_SIEVE_SLOTS];
} FcSieve;

static inline guint16 fc_sieve_slot(const char *pair) {
    return ((unsigned)(guchar)pair[0] << 5 ^ (guchar)pair[1]) % FC_SIEVE_SLOTS;
}

static inline void fc_sieve_fill(FcSieve *sieve, const char *text) {
    sieve->text = text;
    memset(sieve->has_pair, 0, sizeof sieve->has_pair);
    const size_t length = strlen(text);
#pragma GCC unroll 8
    for (size_t i = 0; i < length; i++) {
        sieve->has_pair[fc_sieve_slot(text + i)] = true;
    }
}

/* `cue` is not empty. */
static inline bool fc_sieve_holds(const FcSieve *sieve, const char *cue) {
    for (const char *pair = cue; pair[1] != '\0'; pair++) {
        if (!sieve->has_pair[fc_sieve_slot(pair)]) {
            return false;
        }
    }
    return strstr(sieve->text, cue) != NULL;
}

/* `cues` ends with NULL. */
static inline bool fc_sieve_holds_one(const FcSieve *sieve, const char *const *cues) {
    while (*cues != NULL && !fc_sieve_holds(sieve, *cues)) {
        cues++;
    }
    return *cues != NULL;
}

static inline bool fc_sieve_holds_any(const char *line, const char *const *cues) {
    FcSieve sieve;
    fc_sieve_fill(&sieve, line);
    return fc_sieve_holds_one(&sieve, cues);
}

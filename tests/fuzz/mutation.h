#pragma once

#include <glib.h>

/* Edits that keep a text's syntax: numbers become extreme, words and lines move, pieces repeat.
 * Changed bytes rarely get past libxml2, Jansson or a regular expression, whose insides libFuzzer
 * cannot see. `words` is a dictionary of strings, and may be NULL. */
void fuzz_mutate(GString *text, GRand *random, const GPtrArray *words);

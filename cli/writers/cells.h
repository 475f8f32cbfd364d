#pragma once

#include "base/report.h"

/* Values as people read them, in a terminal or a page. The caller frees what these return. */

/* FcColumn: those with a value in some row. */
GArray *fc_shown_columns(const FcTable *table);

char *fc_cell_text(const json_t *row, const FcColumn *column);

/* Control characters in users' text become spaces, so that they cannot drive a terminal. */
char *fc_printable(const char *text);

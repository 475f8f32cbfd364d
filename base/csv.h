#pragma once

#include "base/error.h"

/* A table as people and spreadsheets save it: split by commas, semicolons, tabs or bars, with or
 * without quotes, a "sep=" line, titles above the heading, '#' comments and blank rows. */

typedef struct {
    int line;
    GPtrArray *cells; /* strings, unquoted and trimmed */
} FcCsvRow;

typedef struct {
    char separator;
    FcCsvRow *heading;
    GPtrArray *rows; /* FcCsvRow, without blank rows, comments and repeats of the heading */
} FcCsv;

typedef bool (*FcCsvHeadingTest)(const FcCsvRow *row);

/* Whether, under some separator, one of the first rows passes `is_heading`. */
bool fc_csv_has_heading(const char *text, FcCsvHeadingTest is_heading);

/* `text` is as fc_file_read_text() gives it. Errors begin "ORIGIN:LINE: ". */
FcCsv *fc_csv_parse(const char *text, const char *origin, FcCsvHeadingTest is_heading,
                    GError **error);
void fc_csv_free(FcCsv *csv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcCsv, fc_csv_free)

/* "" for a column that is negative or past the end of the row. */
const char *fc_csv_cell(const FcCsvRow *row, int column);

/* The first column from `from` on with this name, or -1. Only letters and digits are compared, in
 * any case, so "Time (µs)" is time_us. */
int fc_csv_find(const FcCsvRow *heading, const char *name, int from);
bool fc_csv_any_starts_with(const FcCsvRow *heading, const char *name);

/* '.' or ',' as the numbers in these columns show it, or 0 where they leave it open. */
char fc_csv_decimal_mark(const FcCsv *csv, const int *columns, int count);

/* `cell` with a decimal point and nothing between thousands; a unit after the number is kept.
 * "1,234" is an error unless `decimal_mark`, or the number having to be `whole`, settles it. The
 * caller frees it. */
char *fc_csv_plain_number(const char *cell, char decimal_mark, bool whole, GError **error);

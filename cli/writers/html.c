#include "cli/writers/cells.h"
#include "cli/writers/writers.h"

#include <stdlib.h>

static const char STYLE[] =
    "body{font:15px/1.45 system-ui,sans-serif;margin:2em auto;max-width:76em;padding:0 1em}"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:.2em .8em;border-bottom:1px solid #ddd;text-align:right}"
    ".text{text-align:left}.warning{background:#fff4d6;padding:.4em .8em}";

static void write_element(const char *tag, const char *class, const char *text, GString *out) {
    g_autofree char *printable = fc_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(out, "<%s class=\"%s\">%s</%s>", tag, class, escaped, tag);
}

static void write_paragraphs(const GPtrArray *lines, const char *class, GString *out) {
    for (guint i = 0; i < lines->len; i++) {
        write_element("p", class, lines->pdata[i], out);
        g_string_append_c(out, '\n');
    }
}

static void write_grid(const FcTable *table, GString *out) {
    g_autoptr(GArray) shown = fc_shown_columns(table);
    g_string_append(out, "<table>\n");
    for (size_t line = 0; line <= json_array_size(table->rows); line++) {
        g_string_append(out, "<tr>");
        for (guint c = 0; c < shown->len; c++) {
            const FcColumn *column = &g_array_index(shown, FcColumn, c);
            g_autofree char *text =
                line > 0 ? fc_cell_text(json_array_get(table->rows, line - 1), column)
                : *column->unit == '\0' ? g_strdup(column->heading)
                                        : g_strdup_printf("%s (%s)", column->heading, column->unit);
            write_element(line > 0 ? "td" : "th", column->style == FC_CELL_TEXT ? "text" : "number",
                          text, out);
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table>\n");
}

void fc_write_html(const FcReport *report, GString *out) {
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<title>fabricast %s</title>\n<style>%s</style></head><body>\n<h1>fabricast %s</h1>\n",
        report->command, STYLE, report->command);
    write_paragraphs(report->preface, "preface", out);
    write_paragraphs(report->answer, "preface", out);
    write_paragraphs(report->warnings, "warning", out);
    for (guint t = 0; t < report->tables->len; t++) {
        const FcTable *table = report->tables->pdata[t];
        if (json_array_size(table->rows) == 0) {
            continue;
        }
        if (table->title != NULL) {
            write_element("h2", "title", table->title, out);
        }
        write_grid(table, out);
    }
    write_paragraphs(report->notes, "note", out);
    char *inputs = json_dumps(report->inputs, JSON_REAL_PRECISION(9));
    write_element("h2", "title", "Inputs", out);
    write_element("code", "inputs", inputs, out);
    free(inputs);
    g_string_append(out, "\n</body></html>\n");
}

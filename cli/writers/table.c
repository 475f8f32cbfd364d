#include "cli/writers/cells.h"
#include "cli/writers/writers.h"

static void write_lines(const GPtrArray *lines, GString *out) {
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *line = fc_printable(lines->pdata[i]);
        g_string_append_printf(out, "# %s\n", line);
    }
}

/* Row by row, starting with the headings and, if there are any, the units. */
static GPtrArray *list_cells(const FcTable *table, const GArray *shown) {
    const FcColumn *columns = &g_array_index(shown, FcColumn, 0);
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    bool has_units = false;
    for (guint c = 0; c < shown->len; c++) {
        g_ptr_array_add(cells, g_strdup(columns[c].heading));
        has_units |= *columns[c].unit != '\0';
    }
    for (guint c = 0; c < shown->len && has_units; c++) {
        g_ptr_array_add(cells, *columns[c].unit != '\0' ? g_strdup_printf("(%s)", columns[c].unit)
                                                        : g_strdup(""));
    }
    for (size_t r = 0; r < json_array_size(table->rows); r++) {
        for (guint c = 0; c < shown->len; c++) {
            g_ptr_array_add(cells, fc_cell_text(json_array_get(table->rows, r), &columns[c]));
        }
    }
    return cells;
}

static void write_grid(const FcTable *table, GString *out) {
    g_autoptr(GArray) shown = fc_shown_columns(table);
    if (shown->len == 0) {
        return;
    }
    g_autoptr(GPtrArray) cells = list_cells(table, shown);
    g_autofree long *widths = g_new0(long, shown->len);
    for (guint i = 0; i < cells->len; i++) {
        widths[i % shown->len] = MAX(widths[i % shown->len], g_utf8_strlen(cells->pdata[i], -1));
    }
    for (guint i = 0; i < cells->len; i++) {
        const guint c = i % shown->len;
        const char *cell = cells->pdata[i];
        const int gap = (int)(widths[c] - g_utf8_strlen(cell, -1));
        const bool left = g_array_index(shown, FcColumn, c).style == FC_CELL_TEXT;
        g_string_append_printf(out, "  %*s%s%*s", left ? 0 : gap, "", cell, left ? gap : 0, "");
        if (c + 1 == shown->len) {
            while (out->len > 0 && out->str[out->len - 1] == ' ') {
                g_string_truncate(out, out->len - 1);
            }
            g_string_append_c(out, '\n');
        }
    }
}

void fc_write_table(const FcReport *report, GString *out) {
    write_lines(report->preface, out);
    write_lines(report->answer, out);
    for (guint t = 0; t < report->tables->len; t++) {
        const FcTable *table = report->tables->pdata[t];
        if (json_array_size(table->rows) > 0 && table->title != NULL) {
            g_string_append_printf(out, "\n# %s\n", table->title);
        }
        write_grid(table, out);
    }
    if (report->notes->len > 0 && report->tables->len > 1) {
        g_string_append_c(out, '\n');
    }
    write_lines(report->notes, out);
}

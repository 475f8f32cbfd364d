#include "cli/pages/pages.h"

#include <math.h>

enum { MOST_LISTED_POINTS = 30 };

typedef struct {
    FcPage *page;
    FcColumn figure;
    FcColumn cost;
    bool is_share; /* the figure is drawn as a percentage */
} Study;

static FcColumn column_of(const FcPage *page, const char *key) {
    const GArray *columns = fc_report_results(page->report)->columns;
    for (guint i = 0; i < columns->len; i++) {
        if (g_str_equal(g_array_index(columns, FcColumn, i).key, key)) {
            return g_array_index(columns, FcColumn, i);
        }
    }
    return (FcColumn){key, key, "", FC_CELL_DIGITS};
}

static double figure_of(const Study *study, const json_t *row) {
    return fc_row_number(row, study->figure.key) * (study->is_share ? 100 : 1);
}

static const char *show(const Study *study, double figure) {
    return study->figure.style == FC_CELL_NINES ? fc_page_nines(study->page, figure)
           : study->is_share                    ? fc_page_percent(study->page, figure)
                             : fc_page_amount(study->page, figure, study->figure.unit);
}

static const char *describe_design(FcPage *page, const json_t *row, const char *between) {
    const json_t *axes = json_object_get(page->report->inputs, "axes");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(axes); i++) {
        const char *key = json_string_value(json_array_get(axes, i));
        text =
            fc_page_text(page, "%s%s%s %s", text, i > 0 ? between : "", key, fc_row_text(row, key));
    }
    return text;
}

static void add_figures(const Study *study) {
    FcPage *page = study->page;
    size_t failed = 0;
    for (size_t i = 0; i < json_array_size(page->results); i++) {
        const json_t *row = json_array_get(page->results, i);
        failed += *fc_row_text(row, "error") != '\0';
        if (fc_row_is(row, "chosen", true)) {
            const char *target = show(study, fc_row_number(page->report->inputs, "target"));
            fc_page_add_figure(page, "Cost of the chosen design",
                               fc_page_amount(page, fc_row_number(row, "cost"), study->cost.unit),
                               NULL);
            fc_page_add_figure(page, fc_page_text(page, "Its %s", study->figure.heading),
                               show(study, fc_row_number(row, study->figure.key)),
                               target != NULL ? fc_page_text(page, "the target is %s", target)
                                              : NULL);
            fc_page_add_figure(page, "Its power",
                               fc_page_amount(page, fc_row_number(row, "power_kw"), "kW"), NULL);
        }
    }
    fc_page_add_figure(page, "Designs tried",
                       fc_page_number(page, (double)json_array_size(page->results)),
                       failed > 0 ? fc_page_text(page, "%zu gave no result", failed) : NULL);
}

static void add_design(const Study *study, FcSeries *series, double x, const json_t *row) {
    FcDot *dot = fc_series_add(series, x, figure_of(study, row));
    dot->tip = describe_design(study->page, row, "\n");
    if (series->mark == FC_MARK_DIAMONDS) {
        dot->label = describe_design(study->page, row, ", ");
    }
}

static FcChart *chart_front(const Study *study, FcAxis y) {
    FcPage *page = study->page;
    FcChart *chart = fc_page_add_plot(page, "What the money buys",
                                      (FcAxis){"cost", study->cost.unit, FC_SCALE_CLOSE}, y);
    chart->note = "No design beats one on the Pareto front for the same money or less. The axes do "
                  "not start at zero.";
    FcSeries *chosen =
        fc_chart_add_series(chart, "cheapest that reaches the target", FC_MARK_DIAMONDS, FC_RED);
    FcSeries *front = fc_chart_add_series(chart, "Pareto front", FC_MARK_LINE, FC_BLUE);
    FcSeries *others = fc_chart_add_series(chart, "other designs", FC_MARK_RINGS, FC_GREY);
    const json_t *rows = fc_rows_sorted(page, page->results, "cost");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        add_design(study, fc_row_is(row, "pareto", true) ? front : others,
                   fc_row_number(row, "cost"), row);
        if (fc_row_is(row, "chosen", true)) {
            add_design(study, chosen, fc_row_number(row, "cost"), row);
        }
    }
    return chart;
}

static FcChart *chart_points(const Study *study, FcAxis y) {
    FcPage *page = study->page;
    const bool listed = json_array_size(page->results) <= MOST_LISTED_POINTS;
    FcChart *chart =
        listed ? fc_page_add_list(page, "Each design", y)
               : fc_page_add_plot(page, "Each design", (FcAxis){"point", "", FC_SCALE_WHOLE}, y);
    FcSeries *chosen = fc_chart_add_series(chart, "chosen", FC_MARK_DIAMONDS, FC_RED);
    FcSeries *others = fc_chart_add_series(chart, "designs", FC_MARK_POINTS, FC_BLUE);
    for (size_t i = 0; i < json_array_size(page->results); i++) {
        const json_t *row = json_array_get(page->results, i);
        add_design(study, fc_row_is(row, "chosen", true) ? chosen : others,
                   listed ? fc_chart_add_row(chart, describe_design(page, row, ", "))
                          : fc_row_number(row, "point"),
                   row);
    }
    return chart;
}

void fc_sweep_page(FcPage *page) {
    const FcColumn figure = column_of(page, fc_row_text(page->report->inputs, "figure"));
    const Study study = {page, figure, column_of(page, "cost"),
                         figure.style == FC_CELL_PERCENT || figure.style == FC_CELL_NINES};
    const FcAxis y = {figure.heading, study.is_share ? "%" : figure.unit, FC_SCALE_CLOSE};
    const double target = fc_row_number(page->report->inputs, "target");
    add_figures(&study);
    FcChart *chart = fc_row_with_most(page->results, "cost") != NULL ? chart_front(&study, y)
                                                                     : chart_points(&study, y);
    chart->wide = true;
    if (!isnan(target)) {
        chart->rule = target * (study.is_share ? 100 : 1);
        chart->rule_name = fc_page_text(page, "target %s", show(&study, target));
    }
}

#include "experiments/economics/costs.h"

#include "base/units.h"

#include <math.h>

/* A job that leaves more of the bill idle may simply have been given the wrong platform. */
#define MOSTLY_USED 0.8

const char *const FC_ITEM_KEYS[FC_ITEM_COUNT] = {"nodes",
                                                 "accelerators",
                                                 "nics",
                                                 "switches",
                                                 "cables",
                                                 "optics",
                                                 "optical_switches",
                                                 "scale_up_switches",
                                                 "scale_up_cables"};

void fc_put_parts_of_bill(json_t *row, const FcBill *bill) {
    for (FcItem item = 0; item < FC_ITEM_COUNT; item++) {
        if (item < FC_ITEM_OPTICAL_SWITCH || bill->count[item] > 0) {
            fc_put_whole(row, FC_ITEM_KEYS[item], (int64_t)bill->count[item]);
        }
    }
}

/* Spares are the nodes that the job leaves idle, and then further ones. */
static FcDesign design_of(const FcOffer *offer, int spares) {
    const json_t *shown = offer->shown;
    const int nodes = fc_row_int(shown, "nodes");
    const int idle = offer->kept != NULL ? nodes - fc_row_int(offer->kept, "job_nodes") : 0;
    return (FcDesign){.accelerator = fc_row_text(shown, "accelerator"),
                      .transport = fc_row_text(shown, "transport"),
                      .routing = fc_row_text(shown, "routing"),
                      .bandwidth = FC_GBS * fc_row_number(shown, "nic_gbs"),
                      .ports = fc_row_int(shown, "switch_ports"),
                      .nodes = nodes,
                      .spare_nodes = MAX(0, spares - idle),
                      .gpus_per_node = fc_row_int(shown, "gpus") / nodes,
                      .nics_per_node = fc_row_int(shown, "nics") / nodes,
                      .switches = fc_row_int(shown, "switches"),
                      .cables = fc_row_int(shown, "cables"),
                      .planes = fc_row_int(shown, "planes"),
                      .fibres = fc_row_int(shown, "fibres"),
                      .scale_up_switches = fc_row_int(shown, "scale_up_switches"),
                      .scale_up_cables = fc_row_int(shown, "scale_up_cables")};
}

static void put_running_costs(const FcPrices *prices, const FcOffer *offer) {
    static const char *const ENDS[][2] = {{"", ""}, {"_low", "_high"}, {"_high", "_low"}};
    const double hourly = fc_hourly_cost(&prices->terms, &offer->bill);
    fc_put_number(offer->row, "cost_per_hour", hourly);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDS); i++) {
        g_autofree char *days = g_strconcat("days", ENDS[i][0], NULL);
        g_autofree char *rate = g_strconcat("effective_tokens_per_s", ENDS[i][1], NULL);
        const double hours = fc_row_number(offer->kept, days) * FC_DAY / FC_HOUR;
        const struct {
            const char *key;
            double value;
        } figures[] = {
            {"cost_per_million_tokens", 1e6 * hourly / FC_HOUR / fc_row_number(offer->kept, rate)},
            {"run_cost", hourly * hours},
            {"energy_mwh", offer->bill.watts * prices->terms.pue * hours / 1e6}};
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++) {
            g_autofree char *key = g_strconcat(figures[f].key, ENDS[i][0], NULL);
            fc_put_number(offer->row, key, figures[f].value);
        }
    }
}

void fc_price_offer(const FcPrices *prices, FcOffer *offer, GPtrArray *warnings) {
    offer->bill = (FcBill){.total = NAN, .watts = NAN};
    json_auto_t *parts = json_object();
    if (offer->shown != NULL) {
        const FcDesign design = design_of(offer, fc_row_int(offer->kept, "spare_nodes"));
        offer->bill = fc_price_design(prices, &design, warnings);
        fc_put_parts_of_bill(parts, &offer->bill);
    }
    /* An axis may have the name of a part. */
    json_object_update_missing(offer->row, parts);
    fc_put_number(offer->row, "cost", offer->bill.total);
    fc_put_number(offer->row, "power_kw", offer->bill.watts / 1000);
    if (!isnan(fc_row_number(offer->kept, "effective_tokens_per_s"))) {
        put_running_costs(prices, offer);
    }
}

static void describe_terms(const FcTerms *terms, bool rents, GPtrArray *notes) {
    g_autofree char *power = terms->electricity > 0
                                 ? g_strdup_printf("electricity at %g a kWh with a PUE of %g",
                                                   terms->electricity, terms->pue)
                                 : g_strdup("no electricity");
    fc_lines_add(
        notes,
        "Running costs spread a purchase over %g years%s, with a yearly upkeep of %g%% and %s. "
        "Every part draws its full power.%s",
        terms->years, terms->years_assumed ? " (assumed)" : "", 100 * terms->upkeep, power,
        rents ? " A rented design costs only its rent, and its cost is that of those years." : "");
}

void fc_describe_prices(const FcPrices *prices, const FcOffer *offers, int count,
                        FcReport *report) {
    bool priced = false;
    bool runs = false;
    bool rents = false;
    for (const FcOffer *offer = offers; offer < offers + count; offer++) {
        priced |= !isnan(offer->bill.total);
        runs |= !isnan(fc_row_number(offer->row, "cost_per_hour"));
        rents |= offer->bill.rent > 0;
        if (!isnan(offer->bill.total) &&
            fc_row_number(offer->row, "gpus") < MOSTLY_USED * fc_row_number(offer->shown, "gpus")) {
            fc_lines_add(report->caveats,
                         "a job uses part of its platform, and the cost is the whole "
                         "platform's; node.count changes its size");
        }
    }
    if (prices->placeholders && priced) {
        fc_lines_add(report->caveats, "the prices are placeholders, not quotes; give --prices a "
                                      "list of your own that does not say placeholders=\"true\"");
    }
    if (runs || rents) {
        describe_terms(&prices->terms, rents, report->notes);
    }
}

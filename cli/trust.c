#include "cli/trust.h"

#include "models/interval.h"

bool fc_put_trust(const FcSetting *setting, const FcRun *run, int index, json_t *row,
                  FcReport *report, GError **error) {
    const FcPrediction *prediction = &run->predictions[index];
    const FcBasis basis =
        fc_basis_of(setting->calibration, &run->calls[index], prediction, run->count == 1);
    g_autofree FcCall *own_first = g_memdup2(run->calls, (gsize)run->count * sizeof(FcCall));
    own_first[0] = run->calls[index];
    own_first[index] = run->calls[0];
    double factor = 0;
    if (!fc_predict_interval(run->predictor, setting->calibration, own_first, run->count, &basis,
                             &factor, error)) {
        return false;
    }
    fc_put_number(row, "low_us", prediction->seconds / factor / FC_US);
    fc_put_number(row, "high_us", prediction->seconds * factor / FC_US);
    fc_put_text(row, "basis", FC_BASIS_NAMES[basis.kind]);
    if (basis.reason[0] != '\0') {
        fc_lines_add(report->warnings, "%s: %s", FC_BASIS_NAMES[basis.kind], basis.reason);
    }
    if (prediction->rough) {
        fc_lines_add(report->warnings,
                     "the ranks of %s drift apart on this fabric, which streams follow only "
                     "roughly; --resolution chunk follows each",
                     fc_algo_name(prediction->choice.scheme.algo));
    }
    return true;
}

void fc_note_parameters(const FcSetting *setting, FcReport *report) {
    fc_lines_add(report->notes, "%s",
                 setting->calibration != NULL
                     ? "Simulated with calibrated parameters. Low and high bound a 90% interval."
                     : "Simulated with default parameters; docs/accuracy.md gives their error.");
}

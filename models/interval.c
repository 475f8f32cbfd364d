#include "models/interval.h"

#include <math.h>

/* Wide enough to dwarf the engine's rounding, and to see a limit that is about to take over. */
#define LOG_STEP 0.01

/* Added to the model's error, as a root of squares, for each doubling of the ranks beyond those
 * measured. Chosen so that nine in ten points of the larger jobs in docs/accuracy.md are covered.
 */
#define ERROR_PER_DOUBLING 0.1

static const FcRunOptions QUICKLY = {.skip_links = true};

static bool paces_differ(const FcCall *calls, int count, const FcParameters *a,
                         const FcParameters *b, const FcChoice *choices) {
    for (int i = 0; i < count; i++) {
        const FcPacing first = fc_pacing(calls[i].comm, &choices[i], a);
        const FcPacing second = fc_pacing(calls[i].comm, &choices[i], b);
        if (!fc_pacing_equal(&first, &second)) {
            return true;
        }
    }
    return false;
}

bool fc_time_slopes(FcPredictor *predictor, const FcParameters *parameters, const FcCall *calls,
                    int count, double seconds, const bool *wanted,
                    double slopes[FC_PARAMETER_COUNT], GError **error) {
    g_autofree FcChoice *choices = g_new0(FcChoice, count);
    g_autofree FcPrediction *predictions = g_new0(FcPrediction, count);
    for (int i = 0; i < count; i++) {
        if (!fc_choose(&calls[i], &choices[i], error)) {
            return false;
        }
    }
    for (FcParameterId id = 0; id < FC_PARAMETER_COUNT; id++) {
        FcParameters moved = *parameters;
        moved.value[id] *= exp(-LOG_STEP);
        slopes[id] = 0;
        if ((wanted != NULL && !wanted[id]) ||
            !paces_differ(calls, count, parameters, &moved, choices)) {
            continue;
        }
        if (!fc_predict(predictor, &moved, &QUICKLY, calls, count, predictions, error)) {
            return false;
        }
        slopes[id] = log(seconds / predictions[0].seconds) / LOG_STEP;
    }
    return true;
}

double fc_interval_factor(const FcCalibration *calibration, const double slopes[FC_PARAMETER_COUNT],
                          int64_t bytes, double doublings) {
    double variance = 0;
    for (FcParameterId a = 0; a < FC_PARAMETER_COUNT; a++) {
        for (FcParameterId b = 0; b < FC_PARAMETER_COUNT; b++) {
            variance += slopes[a] * calibration->spread[a] * calibration->correlation[a][b] *
                        calibration->spread[b] * slopes[b];
        }
    }
    const double of_parameters = FC_SIGMAS_FOR_90 * sqrt(fmax(0, variance));
    return exp(hypot(hypot(of_parameters, calibration->model_error[fc_band_of(bytes)]),
                     ERROR_PER_DOUBLING * doublings));
}

bool fc_predict_interval(FcPredictor *predictor, const FcCalibration *calibration,
                         const FcCall *calls, int count, const FcBasis *basis, double *factor,
                         GError **error) {
    if (calibration == NULL || basis->kind == FC_UNVALIDATED) {
        *factor = NAN;
        return true;
    }
    g_autofree FcPrediction *predictions = g_new0(FcPrediction, count);
    double slopes[FC_PARAMETER_COUNT];
    if (!fc_predict(predictor, &calibration->parameters, &QUICKLY, calls, count, predictions,
                    error) ||
        !fc_time_slopes(predictor, &calibration->parameters, calls, count, predictions[0].seconds,
                        NULL, slopes, error)) {
        return false;
    }
    *factor = fc_interval_factor(calibration, slopes, (int64_t)predictions[0].choice.bytes,
                                 basis->doublings);
    return true;
}

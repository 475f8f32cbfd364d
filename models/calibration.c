#include "models/calibration.h"
const FcCalibration *fc_default_calibration(void) {
    static FcCalibration c;
    c.parameters = fc_parameters_before_fit();
    return &c;
}

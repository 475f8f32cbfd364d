#pragma once
#include "models/parameters.h"
typedef struct {
    FcParameters parameters;
} FcCalibration;
const FcCalibration *fc_default_calibration(void);

#pragma once

#include "calibrate/diagnosis/examiner.h"

extern const FcExaminer FC_LOG_EXAMINER;

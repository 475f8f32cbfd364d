#pragma once

#include "calibrate/diagnosis/examiner.h"

/* Nsight Systems SQLite exports and PyTorch profiler JSON. */
extern const FcExaminer FC_TRACE_EXAMINER;

#pragma once

#include "models/collectives/predict.h"

/* Shorthand for tests. Each fails the test on an error. */

/* `source` is a stock name or XML text. `changes` are separated by spaces, and each is an override
 * ("node.count=4") or, after a '!', a part to degrade ("!node0/nic0=0.5"). It may be NULL. */
FcPlatform *make_platform(const char *source, const char *changes);

/* Zero means all nodes, or all GPUs of each. */
FcCommunicator *make_job(const FcPlatform *platform, int nodes, int per_node);

FcPrediction predict_with(const FcParameters *parameters, FcRunOptions options, FcCall call);

/* Seconds, with the default parameters and as streams. */
double predict_seconds(FcCall call);

/* No latency, no overhead, and nothing but the wires to limit a connection. */
FcParameters ideal_parameters(void);

#pragma once

#include "models/training/transformer_pass.h"

/* Lays a whole step: the gathering of updated weights, every stage's passes with the sends between
 * them, the gradients' exchange, and the optimizer. */
void fc_lay_transformer_step(FcGraphBuilder *graph, const FcRoofline *roofline,
                             const FcLayout *layout, const FcTransformerTraffic *traffic);

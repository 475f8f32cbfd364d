#include "models/training/passes.h"

#include "base/integers.h"

/* An interleaved pipeline takes a round of micro-batches through one chunk after another. A round
 * has one for each stage, and any that are left over are spread among the rounds. */
static int count_rounds(const FcParallel *parallel, int micro_batches) {
    return parallel->schedule == FC_SCHEDULE_GPIPE ? 1 : MAX(1, micro_batches / parallel->pp);
}

static GArray *list_forward(const FcParallel *parallel, int micro_batches) {
    const int rounds = count_rounds(parallel, micro_batches);
    GArray *passes = g_array_new(FALSE, FALSE, sizeof(FcPass));
    for (int round = 0, first = 0; round < rounds; round++) {
        const int end = first + micro_batches / rounds + (round < micro_batches % rounds);
        for (int chunk = 0; chunk < parallel->vp; chunk++) {
            for (FcPass pass = {first, chunk, false}; pass.micro_batch < end; pass.micro_batch++) {
                g_array_append_val(passes, pass);
            }
        }
        first = end;
    }
    return passes;
}

/* Forward passes before the two kinds begin to alternate (Narayanan et al., SC 2021). */
static int count_warm_up(const FcParallel *parallel, int micro_batches, int stage) {
    const int all = micro_batches * parallel->vp;
    const int later_stages = parallel->pp - 1 - stage;
    if (parallel->schedule == FC_SCHEDULE_GPIPE ||
        (parallel->vp > 1 && micro_batches < parallel->pp)) {
        return all;
    }
    const int round = fc_ceil_div(micro_batches, count_rounds(parallel, micro_batches));
    return MIN(all,
               parallel->vp == 1 ? later_stages : 2 * later_stages + (parallel->vp - 1) * round);
}

GArray *fc_stage_passes(const FcParallel *parallel, int micro_batches, int stage) {
    g_autoptr(GArray) forward = list_forward(parallel, micro_batches);
    const int count = (int)forward->len;
    const int warm_up = count_warm_up(parallel, micro_batches, stage);
    GArray *passes = g_array_sized_new(FALSE, FALSE, sizeof(FcPass), 2 * forward->len);
    for (int turn = 0; turn < count + warm_up; turn++) {
        if (turn < count) {
            g_array_append_val(passes, g_array_index(forward, FcPass, turn));
        }
        if (turn >= warm_up) {
            const FcPass mirrored = g_array_index(forward, FcPass, turn - warm_up);
            const FcPass backward = {mirrored.micro_batch, parallel->vp - 1 - mirrored.chunk, true};
            g_array_append_val(passes, backward);
        }
    }
    return passes;
}

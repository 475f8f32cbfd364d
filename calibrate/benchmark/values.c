#include "calibrate/benchmark/values.h"

#include "base/hash.h"

enum { FLOAT_BITS = 24, STAGED_NUMBERS = 1 << 20 };

/* An addend is a part that depends on the place plus a part that depends on the rank, so the
 * expected sum needs no loop over ranks for each number. */
static void generate(FcValues values, size_t done, size_t count, float *numbers) {
    const uint64_t range = (1U << (FLOAT_BITS - 1)) / (unsigned)values.ranks;
    const uint64_t ranks = (uint64_t)values.ranks;
    const uint64_t rank_parts =
        ranks / range * (range * (range - 1) / 2) + ranks % range * (ranks % range - 1) / 2;
    const bool tags = values.kind == FC_VALUES_TAGS;
    const bool sums = values.kind == FC_VALUES_SUMS;
    const uint64_t seed = fc_hash(0, tags ? (uint64_t)values.rank : 0);
    const uint64_t scale = tags ? 1U << FLOAT_BITS : range;
    const uint64_t offset = tags ? 0 : sums ? rank_parts : (uint64_t)values.rank % range;
    for (size_t i = 0; i < count; i++) {
        const uint64_t place_part =
            1 + ((fc_hash(seed, values.first + done + i) >> 32) * scale >> 32);
        numbers[i] = (float)(int64_t)(place_part * (sums ? ranks : 1) + offset);
    }
}

bool fc_gpu_copy(const FcGpu *gpu, void *to, const void *from, size_t bytes, GError **error) {
    return FC_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu->stream), error) &&
           fc_gpu_finish(gpu, error);
}

bool fc_gpu_spoil(const FcGpu *gpu, void *buffer, size_t bytes, GError **error) {
    return FC_CUDA(cudaMemsetAsync(buffer, 0xFF, bytes, gpu->stream), error);
}

bool fc_values_write(const FcGpu *gpu, FcValues values, float *buffer, GError **error) {
    g_autofree float *staged = g_new(float, MIN(values.count, STAGED_NUMBERS));
    for (size_t done = 0; done < values.count; done += STAGED_NUMBERS) {
        const size_t count = MIN(values.count - done, STAGED_NUMBERS);
        generate(values, done, count, staged);
        if (!fc_gpu_copy(gpu, buffer + done, staged, count * sizeof(float), error)) {
            return false;
        }
    }
    return true;
}

bool fc_values_check(const FcGpu *gpu, FcValues values, const float *buffer, int64_t *wrong,
                     GError **error) {
    g_autofree float *found = g_new(float, MIN(values.count, STAGED_NUMBERS));
    g_autofree float *expected = g_new(float, MIN(values.count, STAGED_NUMBERS));
    for (size_t done = 0; done < values.count; done += STAGED_NUMBERS) {
        const size_t count = MIN(values.count - done, STAGED_NUMBERS);
        if (!fc_gpu_copy(gpu, found, buffer + done, count * sizeof(float), error)) {
            return false;
        }
        generate(values, done, count, expected);
        for (size_t i = 0; i < count; i++) {
            *wrong += found[i] != expected[i];
        }
    }
    return true;
}

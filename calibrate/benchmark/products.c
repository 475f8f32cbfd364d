/* Matrix products as a linear layer makes them: 16-bit numbers summed in 32 bits, with both factors
 * stored along k. All GPUs multiply at once. */
#include "base/hash.h"
#include "calibrate/benchmark/trial.h"
#include "calibrate/benchmark/values.h"

#include <math.h>

enum {
    SIGN_BIT = 0x8000,
    STEPS = 128, /* multiples of 1/128 below 1 are exact in both formats */
    CHECKED_ENTRIES = 256,
    ALIGNED_NUMBERS = 128, /* cuBLAS is fastest on matrices that start at 256 bytes */
};

/* Of an entry's size plus a typical entry's: several roundings to bf16's 8 bits. */
#define TOLERANCE (1.0 / 32)

typedef struct {
    cudaDataType type;
    int fraction_bits;
    int bias;
} Format;

static const Format FORMATS[] = {
    [FC_BENCH_BF16] = {CUDA_R_16BF, 7, 127}, [FC_BENCH_FP16] = {CUDA_R_16F, 10, 15}};

/* The input holds the first factor and then, from `second` on, the other. */
typedef struct {
    Format format;
    size_t m;
    size_t n;
    size_t k;
    size_t second;
} Product;

/* Random, because a GPU draws less power and runs faster on regular numbers. */
static int steps_at(size_t place) {
    return (int)(fc_hash(1, place) % (2 * STEPS - 1)) - (STEPS - 1);
}

static uint16_t encode(Format format, double value) {
    int exponent = 0;
    const double fraction = 2 * frexp(fabs(value), &exponent) - 1;
    const int bits = (exponent - 1 + format.bias) << format.fraction_bits |
                     (int)ldexp(fraction, format.fraction_bits);
    return value == 0 ? 0 : (uint16_t)(bits | (value < 0 ? SIGN_BIT : 0));
}

static int exponent_field(Format format, uint16_t bits) {
    return (bits & ~SIGN_BIT) >> format.fraction_bits;
}

static bool is_finite(Format format, uint16_t bits) {
    return exponent_field(format, bits) <= 2 * format.bias;
}

/* Subnormal numbers are far inside the tolerance, and count as 0. */
static double decode(Format format, uint16_t bits) {
    const int field = exponent_field(format, bits);
    const int one = 1 << format.fraction_bits;
    const double size = ldexp(one + bits % one, field - format.bias - format.fraction_bits);
    return field == 0 ? 0 : (bits & SIGN_BIT) != 0 ? -size : size;
}

static size_t output_bytes(const Product *product) {
    return product->m * product->n * sizeof(uint16_t);
}

static bool spoil(const FcTrial *trial, const FcGpu *gpu, GError **error) {
    return fc_gpu_spoil(gpu, gpu->output, output_bytes(trial->context), error);
}

static bool multiply(const FcTrial *trial, const FcGpu *gpu, GError **error) {
    const Product *product = trial->context;
    const cudaDataType type = product->format.type;
    const uint16_t *input = gpu->input;
    const int m = (int)product->m;
    const int k = (int)product->k;
    const float one = 1;
    const float zero = 0;
    return FC_CUBLAS(cublasGemmEx(gpu->blas, CUBLAS_OP_T, CUBLAS_OP_N, m, (int)product->n, k, &one,
                                  input, type, k, input + product->second, type, k, &zero,
                                  gpu->output, type, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                     error);
}

static double expected_entry(const Product *product, size_t entry) {
    const size_t row = entry % product->m * product->k;
    const size_t column = product->second + entry / product->m * product->k;
    int64_t sum = 0;
    for (size_t i = 0; i < product->k; i++) {
        sum += steps_at(row + i) * steps_at(column + i);
    }
    return (double)sum / (STEPS * STEPS);
}

/* Every entry must have been written, and a sample is worked out again. */
static bool check(const FcTrial *trial, const FcGpu *gpu, int64_t *wrong, GError **error) {
    const Product *product = trial->context;
    const size_t entries = product->m * product->n;
    g_autofree uint16_t *found = g_new(uint16_t, entries);
    if (!fc_gpu_copy(gpu, found, gpu->output, output_bytes(product), error)) {
        return false;
    }
    for (size_t i = 0; i < entries; i++) {
        *wrong += !is_finite(product->format, found[i]);
    }
    const double typical = sqrt((double)product->k) / 3;
    for (size_t i = 0; i < MIN(entries, CHECKED_ENTRIES); i++) {
        const size_t entry = entries <= CHECKED_ENTRIES ? i : fc_hash(2, i) % entries;
        const double expected = expected_entry(product, entry);
        *wrong += is_finite(product->format, found[entry]) &&
                  fabs(decode(product->format, found[entry]) - expected) >
                      TOLERANCE * (fabs(expected) + typical);
    }
    return true;
}

static bool prepare(FcBenchJob *job, const Product *product, GError **error) {
    const size_t numbers = product->second + product->k * product->n;
    if (!fc_job_allocate(job, numbers * sizeof(uint16_t), output_bytes(product), 0, error)) {
        return false;
    }
    uint16_t codes[2 * STEPS];
    for (int i = 0; i < 2 * STEPS; i++) {
        codes[i] = encode(product->format, (double)(i - STEPS) / STEPS);
    }
    g_autofree uint16_t *input = g_new(uint16_t, numbers);
    for (size_t i = 0; i < numbers; i++) {
        input[i] = codes[steps_at(i) + STEPS];
    }
    bool ok = true;
    for (int i = 0; ok && i < job->gpu_count; i++) {
        FcGpu *gpu = &job->gpus[i];
        ok = fc_gpu_select(gpu, error) &&
             (gpu->blas != NULL || (FC_CUBLAS(cublasCreate(&gpu->blas), error) &&
                                    FC_CUBLAS(cublasSetStream(gpu->blas, gpu->stream), error))) &&
             fc_gpu_copy(gpu, gpu->input, input, numbers * sizeof *input, error);
    }
    return ok;
}

bool fc_bench_products(FcBench *bench, GError **error) {
    const FcBenchOptions *options = bench->options;
    bool ok = true;
    for (guint i = 0; ok && i < options->shapes->len; i++) {
        const FcBenchShape shape = g_array_index(options->shapes, FcBenchShape, i);
        const size_t first = (size_t)shape.m * shape.k;
        const Product product = {FORMATS[options->precision], shape.m, shape.n, shape.k,
                                 (first + ALIGNED_NUMBERS - 1) / ALIGNED_NUMBERS * ALIGNED_NUMBERS};
        g_autofree char *detail = g_strdup_printf("%dx%dx%d:%s", shape.m, shape.n, shape.k,
                                                  FC_BENCH_PRECISION_NAMES[options->precision]);
        const size_t bytes =
            (first + product.k * product.n) * sizeof(uint16_t) + output_bytes(&product);
        const FcTrial trial = {.test = "gemm",
                               .detail = detail,
                               .bytes = (int64_t)bytes,
                               .operations = 2.0 * shape.m * shape.n * shape.k,
                               .context = &product,
                               .spoil = spoil,
                               .call = multiply,
                               .check = check};
        ok = prepare(bench->job, &product, error) && fc_trial_run(bench, &trial, error);
    }
    return ok;
}

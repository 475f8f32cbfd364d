#include "tests/stand_in/stand_in.h"

#include <cublas_v2.h>
#include <string.h>

struct cublasContext {
    cudaStream_t stream;
};

/* Conversions by way of a float's bits, which share nothing with the benchmark's own. fp16 has an
 * exponent that is 112 less than a float's, and 13 fewer bits of fraction. */
#define FP16_SCALE 0x1p112F

static float widen(uint16_t half, cudaDataType type) {
    const uint32_t bits = type == CUDA_R_16BF ? (uint32_t)half << 16
                                              : (half & 0x8000U) << 16 | (half & 0x7FFFU) << 13;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return type == CUDA_R_16BF ? value : value * FP16_SCALE;
}

static uint16_t narrow(float value, cudaDataType type) {
    const float scaled = type == CUDA_R_16BF ? value : value / FP16_SCALE;
    uint32_t bits = 0;
    memcpy(&bits, &scaled, sizeof bits);
    return (uint16_t)(type == CUDA_R_16BF ? bits >> 16
                                          : (bits >> 16 & 0x8000U) | (bits >> 13 & 0x7FFFU));
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    *handle = g_new0(struct cublasContext, 1);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    g_free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId) {
    handle->stream = streamId;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value) {
    *value = type == MAJOR_VERSION ? 12 : 6;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(G_GNUC_UNUSED cublasStatus_t status) {
    return "refused by the stand-in";
}

/* Matrices are stored by columns. Under "flip" the last term of each sum is counted thrice. */
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *A, cudaDataType Atype, int lda, const void *B,
                            cudaDataType Btype, int ldb, const void *beta, void *C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t computeType,
                            G_GNUC_UNUSED cublasGemmAlgo_t algo) {
    if (transa != CUBLAS_OP_T || transb != CUBLAS_OP_N || computeType != CUBLAS_COMPUTE_32F ||
        *(const float *)beta != 0 || lda < k || ldb < k || ldc < m) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    const size_t entries = (size_t)ldc * n;
    stand_in_require_memory(handle->stream, A, sizeof(uint16_t) * lda * m);
    stand_in_require_memory(handle->stream, B, sizeof(uint16_t) * ldb * n);
    stand_in_require_memory(handle->stream, C, sizeof(uint16_t) * entries);
    const float last_weight = stand_in_fault("flip", entries) ? 3 : 1;
    for (int column = 0; column < n && !stand_in_is_stale(handle->stream, entries); column++) {
        for (int row = 0; row < m; row++) {
            float sum = 0;
            for (int i = 0; i < k; i++) {
                sum += widen(((const uint16_t *)A)[row * lda + i], Atype) *
                       widen(((const uint16_t *)B)[column * ldb + i], Btype) *
                       (i == k - 1 ? last_weight : 1);
            }
            ((uint16_t *)C)[column * ldc + row] = narrow(sum * *(const float *)alpha, Ctype);
        }
    }
    stand_in_spend(handle->stream, 0);
    return CUBLAS_STATUS_SUCCESS;
}

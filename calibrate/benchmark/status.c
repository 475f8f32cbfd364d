#include "calibrate/benchmark/status.h"

#include <string.h>

static bool fail(const char *call, const char *cause, const char *remedy, GError **error) {
    return fc_fail_system(error, "%.*s failed: %s%s", (int)strcspn(call, "("), call, cause, remedy);
}

bool fc_cuda_succeeded(cudaError_t status, const char *call, GError **error) {
    return status == cudaSuccess ||
           fail(call, cudaGetErrorString(status),
                status == cudaErrorMemoryAllocation ? "; ask for smaller sizes" : "", error);
}

bool fc_nccl_succeeded(ncclResult_t status, const char *call, GError **error) {
    return status == ncclSuccess ||
           fail(call, ncclGetErrorString(status), "; NCCL_DEBUG=WARN shows the cause", error);
}

bool fc_cublas_succeeded(cublasStatus_t status, const char *call, GError **error) {
    return status == CUBLAS_STATUS_SUCCESS || fail(call, cublasGetStatusString(status), "", error);
}

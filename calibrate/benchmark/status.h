#pragma once

#include "base/error.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <nccl.h>

/* Each is true if the library's call succeeded, and else sets an error that names the call. */
#define FC_CUDA(call, error) fc_cuda_succeeded((call), #call, (error))
#define FC_NCCL(call, error) fc_nccl_succeeded((call), #call, (error))
#define FC_CUBLAS(call, error) fc_cublas_succeeded((call), #call, (error))

bool fc_cuda_succeeded(cudaError_t status, const char *call, GError **error);
bool fc_nccl_succeeded(ncclResult_t status, const char *call, GError **error);
bool fc_cublas_succeeded(cublasStatus_t status, const char *call, GError **error);

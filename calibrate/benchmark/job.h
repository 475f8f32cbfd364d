#pragma once

#include "calibrate/benchmark/status.h"
#include "calibrate/benchmark/team.h"

/* The GPUs of a run. Ranks count node by node, however the launcher dealt out the processes. */

typedef struct {
    char host[FC_TEAM_HOST_BYTES];
    char name[256];
    char bus[32];
    int device;
    int driver; /* as CUDA numbers its versions */
    size_t memory_bytes;
} FcGpuRecord;

/* A GPU that this process drives. */
typedef struct {
    int rank;
    int device;
    cudaStream_t stream;
    cudaEvent_t start;
    cudaEvent_t stop;
    ncclComm_t comm;     /* NULL until fc_job_connect() */
    cublasHandle_t blas; /* NULL until a product needs it */
    void *input;
    void *output;
    void *pinned; /* on the host */
} FcGpu;

typedef struct {
    const FcTeam *team;
    int ranks;
    int nodes;
    int per_node;         /* 0 where nodes differ */
    FcGpuRecord *records; /* by rank */
    FcGpu *gpus;
    int gpu_count;
} FcBenchJob;

/* Takes `wanted` GPUs for each process, or the default for 0. All processes fail together. */
FcBenchJob *fc_job_new(const FcTeam *team, int wanted, GError **error);
void fc_job_free(FcBenchJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcBenchJob, fc_job_free)

bool fc_job_connect(FcBenchJob *job, GError **error);

/* Replaces every GPU's buffers. A size may be 0. */
bool fc_job_allocate(FcBenchJob *job, size_t input_bytes, size_t output_bytes, size_t pinned_bytes,
                     GError **error);

static inline bool fc_gpu_select(const FcGpu *gpu, GError **error) {
    return FC_CUDA(cudaSetDevice(gpu->device), error);
}

/* Waits for the GPU's stream, or for NCCL to report that it never will end. */
bool fc_gpu_finish(const FcGpu *gpu, GError **error);

/* Whole-process time and memory of the program. Run it as `./run benchmark [REVISION]`. */
#include "base/file.h"
#include "calibrate/fit/errors.h"
#include "models/calibration/calibration.h"
#include "platforms/loader/load.h"
#include "tests/speed/large_chain.h"
#include "tests/speed/large_job.h"
#include "tests/speed/large_log.h"
#include "tests/speed/large_trace.h"
#include "tests/speed/synthetic.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define POINTS_FILE "build/benchmark-points.csv"
#define GRID_FILE "build/benchmark-grid.xml"
#define PRODUCT_FILE "build/benchmark-product.xml"
#define LOG_FILE "build/benchmark-nccl.log"
#define JOB_FOLDER "build/benchmark-job"
#define TRACE_FILE "build/benchmark-trace.json"

typedef struct {
    const char *name;
    const char *command;
    int runs;
    const char *target;
} Job;

#define TRAIN "build/fabricast train -p h200-fattree-"
#define AVAILABILITY "build/fabricast availability -p h200-fattree-16384"
#define TEN_SECONDS "10 s"
#define PREDICT "build/fabricast predict -p h200-fattree-"

static const Job JOBS[] = {
    {"all-reduce, 1 GiB, 1,024 GPUs", PREDICT "1024 --size 1G", 5, "0.15 s, 60 MB"},
    {"its 31-size sweep", PREDICT "1024", 5, "0.4 s, 60 MB"},
    {"all-to-all, 1,024 GPUs, ECMP, one slow cable",
     PREDICT
     "1024 --op alltoall --size 1G --set fat-tree.routing=ecmp --degrade leaf0/up0=0.5 --seed 1",
     5, "1 s, 150 MB"},
    {"all-reduce, 16,384 GPUs", PREDICT "16384 --size 1G", 5, "0.5 s, 300 MB"},
    {"all-to-all, 16,384 GPUs", PREDICT "16384 --op alltoall --size 1G", 5, "3 s, 300 MB"},
    {"all-reduce, 131,072 GPUs", PREDICT "16384 --set node.count=16384 --size 1G", 3, "5 s, 1 GB"},
    {"all-reduce, 1,048,576 GPUs", PREDICT "1024 --set node.count=131072 --size 1G", 3,
     "2 s, 300 MB"},
    {"all-to-all, 16,384 GPUs, one dead NIC",
     PREDICT "16384 --op alltoall --degrade node3/nic0=0 --size 1G", 3, "1 s, 150 MB"},
    {"the same under ECMP",
     PREDICT
     "16384 --op alltoall --degrade node3/nic0=0 --size 1G --set fat-tree.routing=ecmp --seed 1",
     3, TEN_SECONDS},
    {"all-to-all, 16,384 NPUs, Staged, from a sample",
     "build/fabricast predict -p ascend910b-fattree-1024 --set node.count=2048 --op alltoall "
     "--size 1G",
     3, TEN_SECONDS},
    {"all-to-all, a torus of 2,048 nodes, from a sample",
     "build/fabricast predict -p ascend910c-optical-4096 --set node.count=2048 --op alltoall "
     "--size 1G",
     3, TEN_SECONDS},
    {"broadcast, 31 sizes, a torus of 512 nodes",
     "build/fabricast predict -p ascend910c-torus3d-4096 --op broadcast", 3, "2 s, 150 MB"},
    {"fit, 200 simulated points, up to 128 GPUs",
     "build/fabricast calibrate -p h100-fattree-1024 " POINTS_FILE, 3, "5 s"},
    {"fit, 324 measured points, up to 80 GPUs",
     "build/fabricast calibrate -p calibrate/systems/h100-ib-10n/cluster.xml "
     "calibrate/systems/h100-ib-10n",
     3, ""},
    {"a step of GPT-3 175B, 1,024 GPUs", TRAIN "1024 --job gpt3-175b", 5, "0.5 s"},
    {"the same under ECMP, with scattered nodes",
     TRAIN "1024 --job gpt3-175b --set fat-tree.routing=ecmp --placement random --seed 1", 3, ""},
    {"a step of Llama 3 405B, 16,384 GPUs", TRAIN "16384 --job llama3-405b", 5, "2 s"},
    {"a step of DeepSeek-V3, 2,048 GPUs, ECMP, scattered nodes",
     TRAIN "1024 --set node.count=256 --job deepseek-v3 --set fat-tree.routing=ecmp --placement "
           "random --seed 1",
     3, "4 s, 150 MB"},
    {"a step of Llama 3 405B, 98,304 GPUs, ECMP",
     TRAIN "1024 --set node.count=12288 --set fat-tree.routing=ecmp --job llama3-405b --set "
           "batch.global=12288 --seed 1",
     1, TEN_SECONDS},
    {"layout search, Llama 3 405B, 131,072 GPUs",
     TRAIN "1024 --set node.count=16384 --job llama3-405b --set batch.global=16384 --search", 1,
     TEN_SECONDS},
    {"layout search, GPT-3 175B, 1,024 GPUs", TRAIN "1024 --job gpt3-175b --search", 1, "30 s"},
    {"layout search, Mixtral 8x22B, 1,024 GPUs", TRAIN "1024 --job mixtral-8x22b --search", 1,
     "30 s"},
    {"availability, 16,384 GPUs, with all its tables", AVAILABILITY, 5, "0.2 s"},
    {"Monte Carlo, 20 million faults, one thread",
     "/usr/bin/env OMP_NUM_THREADS=1 " AVAILABILITY " --monte-carlo 2e7", 3, "10 s"},
    {"the same on two threads", "/usr/bin/env OMP_NUM_THREADS=2 " AVAILABILITY " --monte-carlo 2e7",
     3, "1.7 times as fast"},
    {"a chain of 100,489 states: a 317 x 317 grid",
     "build/fabricast availability --model " GRID_FILE, 3, "5 s"},
    {"a chain of 100,000 states: 5 independent pools of 10",
     "build/fabricast availability --model " PRODUCT_FILE, 3, "5 s"},
    {"sweep, 1,000 collective points, 1,024 GPUs", "/bin/sh tests/speed/sweep.sh", 1, "20 s"},
    {"tuning all-reduce, 31 sizes, 1,024 GPUs", "build/fabricast tune -p h200-fattree-1024", 3,
     "5 s"},
    {"the same on 16,384 GPUs under ECMP",
     "build/fabricast tune -p h200-fattree-16384 --set fat-tree.routing=ecmp --seed 1", 1,
     TEN_SECONDS},
    {"tuning one size, 131,072 GPUs",
     "build/fabricast tune -p h200-fattree-1024 --set node.count=16384 --size 1G", 1, TEN_SECONDS},
    {"plain SimGrid ring, an actor for each of 1,024 ranks",
     "build/fabricast-plain-ring tests/speed/plain_ring.xml", 1, ""},
};

/* Each runs on 1,024 GPUs, and on ten times as many with ten times the batch. */
static const struct {
    const char *name;
    const char *words;
    bool trains;
} GROWING[] = {
    {"all-reduce, 31 sizes", "predict", false},
    {"all-to-all", "predict --op alltoall --size 1G", false},
    {"all-to-all, ECMP", "predict --op alltoall --size 1G --set fat-tree.routing=ecmp", false},
    {"all-to-all, 2:1, four peers at once",
     "predict --op alltoall --size 1G --set fat-tree.oversubscription=2 --peers-at-once 4", false},
    {"all-to-all, two planes", "predict --op alltoall --size 1G -p h200-planes-1024", false},
    {"all-to-all, pods of 1,024 GPUs",
     "predict --op alltoall --size 1G --set fat-tree.pod-nodes=128 --set "
     "fat-tree.pod-oversubscription=7",
     false},
    {"all-to-all, a dragonfly", "predict --op alltoall --size 1G -p gh200-dragonfly-2048", false},
    {"all-reduce, two sites", "predict --size 1G -p h200-sites-1024", false},
    {"a step of Qwen3 235B with DeepEP", "train --job qwen3-235b --set run.dispatcher=deepep",
     true},
    {"the same with HybridEP", "train --job qwen3-235b --set run.dispatcher=hybridep", true},
    {"the same with all-to-all", "train --job qwen3-235b --set run.dispatcher=alltoall", true},
    {"a step of GPT-3 175B", "train --job gpt3-175b", true},
    {"the same under ECMP", "train --job gpt3-175b --set fat-tree.routing=ecmp", true},
    {"its layout search", "train --job gpt3-175b --search", true},
    {"availability", "availability", false},
    {"tuning all-reduce", "tune", false},
    {"drawing an all-reduce", "platform draw --op all_reduce", false},
};
enum { USUAL_NODES = 128, SEQUENCES_PER_NODE = 16 };

static bool write_points(GError **error) {
    FcSyntheticJob jobs[20];
    for (int i = 0; i < (int)G_N_ELEMENTS(jobs); i++) {
        static const FcOp OPS[] = {FC_OP_ALL_REDUCE, FC_OP_ALL_GATHER, FC_OP_REDUCE_SCATTER,
                                   FC_OP_ALLTOALL};
        jobs[i] = (FcSyntheticJob){OPS[i % 4], 1 << (i / 4), 8, FC_ALGO_AUTO, FC_PROTO_AUTO};
    }
    FcParameters truth = fc_default_calibration()->parameters;
    for (FcParameterId id = 0; id < FC_PARAMETER_COUNT; id++) {
        truth.value[id] *= FC_PARAMETERS[id].unit == FC_UNIT_TIME ? 1.3 : 0.9;
    }
    const FcSyntheticCampaign campaign = {
        jobs, G_N_ELEMENTS(jobs), 1 << 14, (int64_t)1 << 32, 4, 1, 0.02, 0.05, 1};
    g_autoptr(FcPlatform) platform = fc_platform_load("h100-fattree-1024", NULL, error);
    g_autoptr(GString) text =
        platform != NULL ? fc_simulate_campaign(platform, &truth, &campaign, error) : NULL;
    return text != NULL && fc_file_write(POINTS_FILE, text, error);
}

static bool write_chain(const char *path, int pools, int levels, GError **error) {
    g_autoptr(GString) text = fc_large_chain(pools, levels);
    return fc_file_write(path, text, error);
}

/* The program of another revision, to time beside this one, or NULL. */
static const char *other_program;
/* What the other program is given, in seconds: more where it is known to finish. */
enum { PATIENCE = 100, SHORT_PATIENCE = 20 };

/* False if the command fails or runs out of time. */
static bool run_once(const char *command, double *seconds, double *megabytes) {
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                              G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_SEARCH_PATH;
    const gint64 start = g_get_monotonic_time();
    GPid child = 0;
    int status = 0;
    struct rusage usage = {0};
    const bool ran = g_spawn_async(NULL, words, NULL, flags, NULL, NULL, &child, NULL) &&
                     wait4(child, &status, 0, &usage) == child && status == 0;
    *seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    *megabytes = MAX(*megabytes, (double)usage.ru_maxrss * 1024 / 1e6);
    return ran;
}

/* A run of several seconds varies little, and is not repeated. */
static bool print_figures(const char *command, int runs) {
    enum { LONG_SECONDS = 5 };
    g_autoptr(GArray) times = g_array_new(FALSE, TRUE, sizeof(double));
    double megabytes = 0;
    for (double seconds = 0; (int)times->len < runs && seconds < LONG_SECONDS;) {
        if (!run_once(command, &seconds, &megabytes)) {
            printf(" no answer in %.0f s |", seconds);
            return false;
        }
        g_array_append_val(times, seconds);
    }
    printf(" %.2f s, %.0f MB |", fc_quantile(times, 0.5), megabytes);
    return true;
}

static bool print_cell(const char *command, int runs, GError **error) {
    return print_figures(command, runs) || fc_fail_system(error, "this failed: %s", command);
}

static bool time_job(const Job *job, GError **error) {
    printf("| %s |", job->name);
    const bool timed = print_cell(job->command, job->runs, error);
    g_auto(GStrv) parts = g_strsplit(job->command, "build/fabricast ", 2);
    if (other_program != NULL && parts[1] != NULL) {
        g_autofree char *command = g_strdup_printf(
            "timeout %d %s%s %s", g_str_equal(job->target, TEN_SECONDS) ? SHORT_PATIENCE : PATIENCE,
            parts[0], other_program, parts[1]);
        (void)print_figures(command, job->runs);
    } else if (other_program != NULL) {
        printf(" |");
    }
    printf(" %s |\n", job->target);
    (void)fflush(stdout);
    return timed;
}

static bool time_growth(GError **error) {
    puts("\n| Job | 1,024 GPUs | 10,240 GPUs |\n|---|---:|---:|");
    for (size_t i = 0; i < G_N_ELEMENTS(GROWING); i++) {
        printf("| %s |", GROWING[i].name);
        for (int nodes = USUAL_NODES; nodes <= 10 * USUAL_NODES; nodes *= 10) {
            g_autoptr(GString) command = g_string_new(NULL);
            g_string_printf(command, "build/fabricast %s --seed 1 --set node.count=%d",
                            GROWING[i].words, nodes);
            if (strstr(GROWING[i].words, "-p ") == NULL) {
                g_string_append(command, " -p h200-fattree-1024");
            }
            if (GROWING[i].trains) {
                g_string_append_printf(command, " --set batch.global=%d",
                                       nodes * SEQUENCES_PER_NODE);
            }
            if (!print_cell(command->str, 1, error)) {
                return false;
            }
        }
        putchar('\n');
    }
    return true;
}

static bool time_log(GError **error) {
    static const Job JOB = {"diagnose, a 1 GB NCCL log of 1,024 ranks",
                            "build/fabricast diagnose " LOG_FILE, 3, "10 s, 200 MB"};
    const bool timed = fc_write_large_log(LOG_FILE, 1e9, error) && time_job(&JOB, error);
    (void)remove(LOG_FILE);
    return timed;
}

static bool time_trace(GError **error) {
    static const Job JOB = {"diagnose, a 1 GB PyTorch trace",
                            "build/fabricast diagnose " TRACE_FILE, 3, "10 s, 200 MB"};
    const bool timed = fc_write_large_trace(TRACE_FILE, 1e9, error) && time_job(&JOB, error);
    (void)remove(TRACE_FILE);
    return timed;
}

static bool time_replay(GError **error) {
    enum { RANKS = 1024, OPERATIONS = 10000 };
    static const Job JOB = {"replay, 1,024 unlike ranks of 10,000 operations each",
                            "build/fabricast replay -p h200-fattree-1024 " JOB_FOLDER, 3,
                            "10 s, 1 GB"};
    const bool timed =
        fc_write_large_job(JOB_FOLDER, RANKS, OPERATIONS, error) && time_job(&JOB, error);
    fc_remove_large_job(JOB_FOLDER, RANKS);
    return timed;
}

int main(int count, char **words) {
    other_program = count > 1 ? words[1] : NULL;
    g_autoptr(GError) error = NULL;
    bool going = write_points(&error) && write_chain(GRID_FILE, 2, 317, &error) &&
                 write_chain(PRODUCT_FILE, 5, 10, &error);
    puts(other_program != NULL ? "| Job | This revision | The other | Target |\n|---|---:|---:|---|"
                               : "| Job | Time and memory | Target |\n|---|---:|---|");
    for (size_t i = 0; i < G_N_ELEMENTS(JOBS) && going; i++) {
        going = time_job(&JOBS[i], &error);
    }
    going = going && time_log(&error) && time_trace(&error) && time_replay(&error) &&
            time_growth(&error);
    if (!going) {
        (void)fprintf(stderr, "%s\n", error->message);
    }
    return !going;
}

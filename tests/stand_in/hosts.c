#include "tests/stand_in/stand_in.h"

#ifdef FC_HAVE_MPI
#include <mpi.h>

static int ask_mpi(int (*question)(MPI_Comm, int *), int when_alone) {
    int started = 0;
    int answer = when_alone;
    MPI_Initialized(&started);
    if (started) {
        question(MPI_COMM_WORLD, &answer);
    }
    return answer;
}

/* MPI lets a program replace any of its calls. */
int MPI_Get_processor_name(char *name, int *resultlen) {
    *resultlen = (int)g_strlcpy(name, stand_in_host(), MPI_MAX_PROCESSOR_NAME);
    return MPI_SUCCESS;
}
#else
#define ask_mpi(question, when_alone) (when_alone)
#endif

int stand_in_process(void) {
    return ask_mpi(MPI_Comm_rank, 0);
}

int stand_in_processes(void) {
    return ask_mpi(MPI_Comm_size, 1);
}

const char *stand_in_host(void) {
    const char *list = g_getenv("STAND_IN_HOSTS");
    g_auto(GStrv) hosts = g_strsplit(list != NULL ? list : "", ",", -1);
    return stand_in_process() < (int)g_strv_length(hosts)
               ? g_intern_string(hosts[stand_in_process()])
               : g_get_host_name();
}

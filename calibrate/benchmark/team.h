#pragma once

#include "base/error.h"

/* The processes of a run: those of mpirun or srun, or this one alone. Every process makes the same
 * calls in the same order. */

enum { FC_TEAM_HOST_BYTES = 256 };

typedef struct {
    int index;
    int count;
    bool uses_mpi;
    char host[FC_TEAM_HOST_BYTES];
    char library[128]; /* the MPI in use, or "none" */
} FcTeam;

/* Fills `team` even when it fails. */
bool fc_team_join(FcTeam *team, GError **error);
void fc_team_leave(const FcTeam *team);

/* Ends every process, for a failure that the others cannot know of. */
G_NORETURN void fc_team_abort(const FcTeam *team, int status);

/* The `bytes` of each process, in order. The caller frees it. */
void *fc_team_gather(const FcTeam *team, const void *mine, size_t bytes);

void fc_team_wait(const FcTeam *team);

/* Whether no process has an error. If any has, all get the first one. */
bool fc_team_agree(const FcTeam *team, GError **error);

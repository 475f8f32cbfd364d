#!/usr/bin/env bash
# Plays sbatch, scontrol, srun or mpirun, by the name that it is called under, for a cluster whose
# hosts are all this machine. Each launch is noted in $LAUNCHES.
#   REAL_RANKS  start the ranks with $MPIRUN; otherwise only the first runs
#   HYDRA       take MPICH's options, not Open MPI's
#   STOP_AT     at this launch, send $STOP_SIGNAL to the process $STOP_PID
set -euo pipefail

refuse() {
    echo "${0##*/}: $1" >&2
    exit 64
}

launch() {
    local ranks=$1 slots slot list=() i
    IFS=, read -r -a slots <<<"$2"
    shift 2
    for slot in "${slots[@]}"; do
        for ((i = 0; i < ${slot#*:}; i++)); do
            list+=("${slot%:*}")
        done
    done
    ((ranks == ${#list[@]})) || refuse "$ranks ranks do not fill ${slots[*]}"
    echo "${slots[*]}" >>"$LAUNCHES"
    STAND_IN_HOSTS=$(IFS=, && echo "${list[*]}")
    export STAND_IN_HOSTS
    if [[ $(wc -l <"$LAUNCHES") -eq ${STOP_AT:-0} ]]; then
        SLURM_PROCID=0 "$@"
        kill "-$STOP_SIGNAL" "$STOP_PID"
    elif [[ -n ${REAL_RANKS:-} ]]; then
        # Launches at the same moment would race to make one session folder.
        TMPDIR=$(mktemp -d) exec env -u SLURM_JOB_ID "$MPIRUN" -n "$ranks" "$@"
    else
        SLURM_PROCID=0 exec "$@"
    fi
}

case ${0##*/} in
sbatch)
    # As Slurm does, it runs a copy and leaves the output where it was submitted.
    script=${*: -1}
    nodes=$(sed -n 's/^#SBATCH --nodes=//p' "$script")
    printf '%s\n' "${@:1:$#-1}" >"$TMPDIR/sbatch-options"
    cp "$script" "$TMPDIR/slurm_script"
    SLURM_JOB_ID=$$ SLURM_JOB_NODELIST="n[1-$nodes]" "$TMPDIR/slurm_script" >"slurm-$$.out" 2>&1
    ;;
scontrol)
    [[ $* =~ ^show\ hostnames\ n\[1-([0-9]+)\]$ ]] || refuse "cannot $*"
    seq -f 'n%g' "${BASH_REMATCH[1]}"
    ;;
srun)
    while [[ $1 == -* ]]; do
        case $1 in
        --ntasks=*) ranks=${1#*=} ;;
        --ntasks-per-node=*) per_node=${1#*=} ;;
        --nodelist=*) hosts=${1#*=} ;;
        --comment=*) printf '%s' "${1#*=}" >"$TMPDIR/comment" ;;
        --nodes=* | --distribution=block | --cpu-bind=none | --kill-on-bad-exit=1) ;;
        *) refuse "unknown option $1" ;;
        esac
        shift
    done
    launch "$ranks" "${hosts//,/:$per_node,}:$per_node" "$@"
    ;;
mpirun)
    if [[ $1 == --version ]]; then
        [[ -n ${HYDRA:-} ]] && echo "HYDRA build details:" || echo "mpirun (Open MPI) 4.1.4"
    elif [[ -n ${HYDRA:-} && "$1 $3" == "-n -hosts" ]]; then
        launch "$2" "$4" "${@:5}"
    elif [[ -z ${HYDRA:-} && "$1 $3 $5 $6" == "-n --host --bind-to none" ]]; then
        # Open MPI gives other nodes none of the environment.
        unset "${!NCCL_@}"
        launch "$2" "$4" "${@:7}"
    else
        refuse "unknown options in $*"
    fi
    ;;
esac

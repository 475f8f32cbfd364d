# shellcheck shell=bash disable=SC2154
# A run writes to a hidden file that is renamed when the run has ended well. So the script may be
# killed at any time, and started again it makes only the runs that are missing.
set -u

hosts=()
running=() # "PID LOG RANKS" of the runs not yet waited for
made=0
skipped=0
failed=0
faulty=0

refuse() {
    printf 'run.sh: %s\n' "$1" >&2
    exit 2
}

# Slurm runs a copy of the script, in the folder that it was submitted from.
enter_folder() {
    local folder
    for folder in "$(dirname -- "$0")" .; do
        if grep -qsF -- "$mark" "$folder/run.sh"; then
            CDPATH='' cd -- "$folder" && return
        fi
    done
    refuse "start it as FOLDER/run.sh, or submit it from its own folder"
}

program_for() {
    case $tool in
    fabricast-bench) printf '%s' "${program:-fabricast-bench}" ;;
    nccl-tests) printf '%s' "${program:+$program/}$1_perf" ;;
    hccl_test) printf '%s' "${program:+$program/}$1_test" ;;
    esac
}

find_hosts() {
    local host
    if [[ $launcher == slurm ]]; then
        (($# == 0)) || refuse "options are for sbatch, and this is a job already"
        mapfile -t hosts < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
    elif (($# == 0 && nodes == 1)); then
        hosts=(localhost)
    else
        hosts=("$@")
    fi
    ((${#hosts[@]} == nodes)) || refuse "the plan is for $nodes hosts, and ${#hosts[@]} are given"
    for host in "${hosts[@]}"; do
        [[ $host =~ ^[[:alnum:]][[:alnum:]._-]*$ ]] || refuse "'$host' is not the name of a host"
    done
    host=$(printf '%s\n' "${hosts[@]}" | LC_ALL=C sort | LC_ALL=C uniq -d | head -n 1)
    [[ -z $host ]] || refuse "$host is given twice"
}

stop() {
    local run
    for run in ${running[@]+"${running[@]}"}; do
        kill "${run%% *}" 2>/dev/null
    done
    wait
    echo "stopped; start it again to go on" >&2
    exit 3
}

prepare() {
    # Slurm leaves this output in the folder.
    [[ -t 1 ]] || echo "${mark}the progress of a campaign"
    enter_folder
    if [[ $launcher == slurm && -z ${SLURM_JOB_ID:-} ]]; then
        exec sbatch "$@" run.sh
    fi
    find_hosts "$@"
    local needed
    for needed in "${launcher/slurm/srun}" "$(program_for all_reduce)" timeout; do
        [[ -x $(type -P -- "$needed") ]] ||
            refuse "cannot find $needed; add it to the PATH, or edit the top of run.sh"
    done
    open_mpi=false
    if [[ $launcher == mpirun && $(mpirun --version 2>&1) =~ Open\ ?(MPI|RTE)|open-mpi ]]; then
        open_mpi=true
    fi
    # Each run forces these or leaves them to the library. Other settings hold for all runs.
    unset NCCL_ALGO NCCL_PROTO NCCL_{MIN,MAX}_{CTAS,NCHANNELS} NCCL_COLLNET_ENABLE \
        NCCL_TESTS_{DEVICE,SPLIT,SPLIT_MASK} HCCL_ALGO HCCL_TEST_USE_DEVS
    mkdir -p results checks failed || exit 3
    trap stop INT TERM HUP
}

# Sets `launch` to the launcher's part of a command.
set_launch() {
    local per_node=$1 IFS=,
    shift
    local ranks=$(($# * per_node)) slots=("${@/%/:$per_node}")
    if [[ $launcher == slurm ]]; then
        launch=(srun "--nodes=$#" "--ntasks=$ranks" "--ntasks-per-node=$per_node" "--nodelist=$*"
            --distribution=block --cpu-bind=none --kill-on-bad-exit=1)
    elif $open_mpi; then
        launch=(mpirun -n "$ranks" --host "${slots[*]}" --bind-to none)
    else
        launch=(mpirun -n "$ranks" -hosts "${slots[*]}")
    fi
    launch+=(${launcher_arguments[@]+"${launcher_arguments[@]}"})
}

# Sets `options` to the tool's part.
set_options() {
    local per_node=$1 op=$2 least=$3 most=$4
    options=(-b "$least" -e "$most" -f "$factor" -w "$warmup" -n "$iterations" -c 1)
    case $tool in
    fabricast-bench)
        options=(--op "$op" --min "$least" --max "$most" --factor "$factor" --gpus 1
            --warmup "$warmup" --iterations "$iterations" --repeats "$repeats")
        ;;
    nccl-tests) options+=(-g 1) ;;
    hccl_test) options+=(-d fp32 -p "$per_node") ;;
    esac
}

# Each rank starts with this. It gives the ends of a rail pair their own devices.
read -r -d '' on_each_rank <<'END'
if [ -n "${FABRICAST_DEVICES:-}" ]; then
    rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}}
    if [ "$rank" = 0 ]; then device=${FABRICAST_DEVICES%,*}; else device=${FABRICAST_DEVICES#*,}; fi
    export CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=$device HCCL_TEST_USE_DEVS=$device
fi
exec "$@"
END

# start LOG "HOST..." PER_NODE OP LEAST MOST SECONDS [NAME=VALUE]...
start() {
    local log=$1 per_node=$3 op=$4 seconds=$7 members name setting settings=() path
    if [[ -f $log ]]; then
        skipped=$((skipped + 1))
        return
    fi
    read -r -a members <<<"$2"
    set_launch "$per_node" "${members[@]}"
    set_options "${@:3:4}"
    # mpirun does not pass the environment on to other nodes.
    while read -r name; do
        settings+=("$name=${!name}")
    done < <(compgen -e | grep -E '^([NH]CCL_|ASCEND_|FI_|UCX_|LD_LIBRARY_PATH$)')
    settings+=("${@:8}")
    path=$(program_for "$op")
    local ranks=$((${#members[@]} * per_node)) part=.${log##*/}.part
    echo "$log"
    rm -f -- "$part"
    {
        [[ $log == results/* ]] || echo "${mark}a check on ${members[*]}"
        # Not every tool says what it ran, and with which settings.
        for setting in ${settings[@]+"${settings[@]}"}; do
            [[ $setting != [NH]CCL_* ]] || echo "# ${setting%%=*}=\"${setting#*=}\""
        done
        echo "# ${launch[0]} -n $ranks ${path##*/} ${options[*]}"
    } >"$part" || exit 3
    timeout --foreground --kill-after=30 "$seconds" "${launch[@]}" \
        env ${settings[@]+"${settings[@]}"} sh -c "$on_each_rank" sh \
        "$(type -P -- "$path" || echo "$path")" "${options[@]}" >>"$part" 2>&1 </dev/null &
    running+=("$! $log $ranks")
}

# Prints the microseconds of each row of a log.
times_in() {
    LC_ALL=C awk -v tool="$tool" '
        tool == "fabricast-bench" && /,ok$/ { split($0, cell, ","); print cell[6] }
        tool == "hccl_test" && /\| *(success|NULL) *$/ { split($0, cell, "|"); print cell[2] + 0 }
        tool == "nccl-tests" && /^#.* time .*algbw/ {
            for (i = NF; i > 1; i--) if ($i == "time") column = i - 1
        }
        tool == "nccl-tests" && column && $1 ~ /^[0-9]+$/ && NF > column { print $column }' "$1"
}

# Why a run that ended with status 0 is of no use. Prints nothing for a good one.
flaw_in() {
    local part=$1 ranks=$2
    if [[ -z $(times_in "$part") ]]; then
        echo "it printed no result"
    elif [[ $tool == hccl_test ]] && grep -qE '\| *failed' "$part"; then
        echo "its values were wrong"
    elif [[ $tool == nccl-tests ]] && ! grep -qE "Rank +$((ranks - 1)) " "$part"; then
        echo "its ranks did not find each other; build nccl-tests with MPI=1"
    fi
}

# Waits for the runs that have been started.
settle() {
    local run pid log ranks part flaw status
    for run in ${running[@]+"${running[@]}"}; do
        read -r pid log ranks <<<"$run"
        part=.${log##*/}.part
        wait "$pid"
        status=$?
        case $status in
        0) flaw=$(flaw_in "$part" "$ranks") ;;
        124) flaw="it hung" ;;
        *) flaw="it ended with status $status" ;;
        esac
        if [[ -z $flaw ]]; then
            mv -- "$part" "$log" || exit 3
            rm -f -- "failed/${log##*/}"
            made=$((made + 1))
        else
            printf '\n%s\n' "$mark$flaw" >>"$part"
            mv -- "$part" "failed/${log##*/}" || exit 3
            echo "failed/${log##*/}: $flaw" >&2
            failed=$((failed + 1))
        fi
    done
    running=()
}

# measure NAME NODES PER_NODE OP LEAST MOST SECONDS [NAME=VALUE]...
measure() {
    start "results/$1.log" "${hosts[*]:0:$2}" "${@:3}"
    settle
}

conclude() {
    echo "runs: $made made, $skipped there already, $failed failed"
    ((failed == 0 && faulty == 0))
}

# shellcheck shell=bash disable=SC2154,SC2034
# Pairs check the cluster, and take no part in the fit.

slow=1.2 # times the best pair's time
node_pairs=()
rail_pairs=()

# node_pair NODE NODE PREDICTED_US PER_NODE OP LEAST MOST SECONDS [NAME=VALUE]...
node_pair() {
    local log=checks/nodes-${hosts[$1]}-${hosts[$2]}-$7.log
    start "$log" "${hosts[$1]} ${hosts[$2]}" "${@:4}"
    node_pairs+=("$log ${hosts[$1]} ${hosts[$2]} $3")
}

# rail_pair NODE GPU NODE GPU SWITCHES PER_NODE OP LEAST MOST SECONDS [NAME=VALUE]...
rail_pair() {
    local log=checks/rails-${hosts[$1]}-$2-${hosts[$3]}-$4-$9.log
    start "$log" "${hosts[$1]} ${hosts[$3]}" "${@:6}" "FABRICAST_DEVICES=$2,$4"
    settle
    rail_pairs+=("$log ${hosts[$1]}/gpu$2 ${hosts[$3]}/gpu$4 $5")
}

# Puts the first and last times of a pair's log in place of its name; 0 if the run failed.
with_times() {
    local pair log
    for pair in "$@"; do
        log=${pair%% *}
        { [[ ! -f $log ]] || times_in "$log"; } |
            awk -v rest="${pair#* }" 'NR == 1 { first = $1 } { last = $1 }
                END { print first + 0, last + 0, rest }'
    done
}

# A node is suspect when both of its pairs are slow. Times count against the predicted ones, since
# pairs may lie differently in the fabric.
review_nodes() {
    with_times "${node_pairs[@]}" | awk -v slow="$slow" '
        { time[NR] = $2; a[NR] = $3; b[NR] = $4; ratio[NR] = $2 / $5
          if ($2 > 0 && (!best || ratio[NR] < best)) best = ratio[NR] }
        END {
            printf "\n%-40s %12s %12s\n", "node pair", "time (us)", "/ predicted"
            for (i = 1; i <= NR; i++) {
                verdict = !time[i] ? "FAILED" : ratio[i] > slow * best ? "SLOW" : ""
                printf "%-40s %12.1f %12.2f %s\n", a[i] " " b[i], time[i], ratio[i], verdict
                if (verdict != "") { bad++; blame[a[i]]++; blame[b[i]]++ }
            }
            for (i = 1; i <= NR && best; i++) if (blame[a[i]] == 2) print "suspect node: " a[i]
            exit bad > 0
        }'
}

# The first pair has the fewest switches, and the others are set against it.
review_rails() {
    with_times "${rail_pairs[@]}" | awk -v slow="$slow" '
        NR == 1 { best = $2
                  printf "\n%-40s %8s %14s %14s\n", "GPU pair", "switches", "smallest (us)", "largest (us)" }
        { verdict = !$2 ? "FAILED" : best && $2 > slow * best ? "SLOW" : ""
          bad += verdict != ""
          printf "%-40s %8d %14.2f %14.1f %s\n", $3 " " $4, $5, $1, $2, verdict }
        END { exit bad > 0 }'
}

review_pairs() {
    ((${#node_pairs[@]} == 0)) || LC_ALL=C review_nodes || faulty=1
    ((${#rail_pairs[@]} == 0)) || LC_ALL=C review_rails || faulty=1
    ((faulty == 0)) || echo "a bad part also spoils the fit: mend it, delete the logs that used it," \
        "and start again"
}

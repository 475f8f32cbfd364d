# shellcheck shell=bash

# pick LABEL KEY...: of the CSV on standard input, the label and these figures of the first row.
pick() {
    local -r label=$1
    shift
    LC_ALL=C awk -F, -v label="$label" -v keys="$*" '
        { sub(/\r$/, "") }
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        NR == 2 {
            count = split(keys, key, " ")
            for (k = 1; k <= count; k++) {
                value = $at[key[k]]
                label = label "," (value ~ /^[0-9]/ ? sprintf("%.4g", value) : value)
            }
            print label
        }'
}

#!/usr/bin/env bash
# Writes a gzipped man page. Commands and flags come from the program's --help, and the library's
# functions from its header, so a page cannot fall behind them.
#   man.sh TEMPLATE VERSION PROGRAM|HEADER PAGE
# A template is roff, in which a line @COMMANDS@, @FLAGS@ or @HEADER@ stands for what is generated.
set -euo pipefail
export LC_ALL=C

template=$1 version=$2 source=$3 page=$4

escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`/\\(ga/g' -e 's/^\./\\\&./'
}

# Reads one --help. A flag's value follows it after = or a single space, and its help after that.
describe() {
    escape | sed -nE '
        s/^fabricast ([^:]+): (.)(.*)/.SS "\1"\n\u\2\3./p
        s/^usage: (.*)/.PP\n.B \1/p
        s/^example: (.*)/.PP\nExample:\n.B \1/p
        s/^ +((\\-., )?\\-\\-[^ =]+)([ =]([^ ]+))? +(.*)/.TP\n\\fB\1\\fR \\fI\4\\fR\n\\\&\5/p'
}

describe_commands() {
    local names
    local -a words
    names=$("$source" --help | sed -nE 's/^  ([a-z].{14}) .*/\1/p')
    while read -ra words; do
        "$source" "${words[@]}" --help | describe
    done <<<"$names"
}

while IFS= read -r line; do
    case $line in
    @COMMANDS@) describe_commands ;;
    @FLAGS@) "$source" --help | describe ;;
    @HEADER@) escape <"$source" ;;
    *) printf '%s\n' "${line//@VERSION@/$version}" ;;
    esac
done <"$template" | gzip -9n >"$page.new"
mv "$page.new" "$page"

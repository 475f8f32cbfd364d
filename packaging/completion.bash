# shellcheck shell=bash
# Bash completion for fabricast. It asks the program, so it knows every command, flag and stock
# name, and it needs nothing from the bash-completion package.

_fabricast_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

# Readline itself quotes the names, and marks the folders.
_fabricast_offer_paths() {
    compopt -o filenames 2>/dev/null
    _fabricast_offer "$1"
}

# With nothing typed, the files would bury the stock names.
_fabricast_offer_stock() {
    local names
    case $1 in
    platform | job) names=$("$program" "$1" list --format csv 2>/dev/null | sed '1d; s/,.*//') ;;
    *) names=$(sed -nE 's/.*\((.*) or a file\).*/\1/p' <<<"$2" | tr -d ,) ;;
    esac
    _fabricast_offer -W "$names"
    [[ -z $current ]] || _fabricast_offer_paths -f
}

# A help that begins "a (default), b or c" lists the flag's choices.
_fabricast_offer_choices() {
    _fabricast_offer -W "$(sed -E 's/ \([^)]*\)//g; s/[:;].*//; s/^force //' <<<"$1" |
        sed -nE '/^([[:alnum:]_-]+, )*[[:alnum:]_-]+,? or [[:alnum:]_-]+$/ { s/,| or / /g; p; }')"
}

# Fails unless $1 is a flag that takes a value.
_fabricast_offer_value() {
    local -r row='^ +((-.), )?(--[^ ]+) ([^ ]+) +(.*)'
    local line
    while IFS= read -r line; do
        [[ $line =~ $row && ($1 == "${BASH_REMATCH[2]:-?}" || $1 == "${BASH_REMATCH[3]}") ]] ||
            continue
        case ${BASH_REMATCH[4]} in
        'NAME|FILE') _fabricast_offer_stock "${BASH_REMATCH[3]#--}" "${BASH_REMATCH[5]}" ;;
        FILE | PATH) _fabricast_offer_paths -f ;;
        FOLDER) _fabricast_offer_paths -d ;;
        *) _fabricast_offer_choices "${BASH_REMATCH[5]}" ;;
        esac
        return 0
    done <<<"$help"
    return 1
}

_fabricast_offer_argument() {
    local help flag=${COMP_WORDS[COMP_CWORD - 1]}
    help=$("$program" "$@" --help 2>/dev/null)
    # Bash splits --flag=value into three words.
    if [[ $flag == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if _fabricast_offer_value "$flag"; then
        return
    elif [[ $current != -* && $help == *"[FLAGS] NAME-or-FILE"* ]]; then
        _fabricast_offer_stock "$1"
    elif [[ $current != -* && $help == *"[FLAGS] "* ]]; then
        _fabricast_offer_paths -f
    else
        _fabricast_offer -W "$(sed -nE 's/^ +(-., )?(--[^ ]+).*/\2/p' <<<"$help")"
    fi
}

_fabricast() {
    local -r program=${1/#\~\//$HOME/} current=$2 first=${COMP_WORDS[1]}
    local commands seconds
    COMPREPLY=()
    commands=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z].{14}) .*/\1/p')
    seconds=$(awk -v first="$first" '$1 == first { printf "%s", $2 ? $2 " " : "" }' <<<"$commands")
    if ((COMP_CWORD == 1)); then
        _fabricast_offer -W "$(cut -d' ' -f1 <<<"$commands" | uniq) --help --version"
    elif [[ -z $seconds ]]; then
        _fabricast_offer_argument "$first"
    elif ((COMP_CWORD == 2)); then
        _fabricast_offer -W "$seconds"
    else
        _fabricast_offer_argument "$first" "${COMP_WORDS[2]}"
    fi
}

complete -F _fabricast fabricast

# shellcheck shell=bash
# Bash completion. Commands, flags and named values come from the program's own help.

_gridgen() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} choices
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        choices="$("$program" help | awk '/^  [a-z]/ { print $1 }') --help --version"
    elif [[ $word == -* ]]; then
        choices="$("$program" help "$command" 2>/dev/null |
            awk '/^ +-/ { print $1 ~ /,$/ ? $2 : $1 }') --help"
    else
        choices=$("$program" help "$command" 2>/dev/null |
            awk -v flag="$previous" '$1 == flag && $2 ~ /^[a-z|]+\|[a-z]+$/ { print $2 }')
    fi
    # With no choice that fits, bash completes file names.
    mapfile -t COMPREPLY < <(compgen -W "${choices//|/ }" -- "$word")
}

complete -o default -F _gridgen gridgen

# bash completion for yak. The candidates come from yak itself, so they suit the current game.

# Run in a subshell, this exports the variables that the line names, for yak to look up.
_yak_ask() {
    local _yak_rest=$COMP_LINE _yak_variable='\$\{?([A-Za-z_][A-Za-z0-9_]*)(.*)'
    while [[ $_yak_rest =~ $_yak_variable ]]; do
        export "${BASH_REMATCH[1]}"
        _yak_rest=${BASH_REMATCH[2]}
    done
    "${1/#\~/$HOME}" __complete bash "${COMP_LINE:0:COMP_POINT}" "$2"
}

_yak() {
    local _yak_paths _yak_word
    COMPREPLY=()
    {
        read -r _yak_paths
        while IFS=$'\t' read -r _yak_word _; do
            COMPREPLY+=("$_yak_word")
            # A name may hold anything, and bash quotes only what it takes for a file's name.
            [[ $_yak_word == *[^[:alnum:]_.,:=-]* ]] && compopt -o filenames 2>/dev/null
        done
    } < <(_yak_ask "$1" "$2" </dev/null 2>/dev/null)
    # bash falls back on paths only when there are no words, so beside words they are added here.
    if [[ $_yak_paths == files && ${COMPREPLY[0]-} ]]; then
        compopt -o filenames 2>/dev/null
        while IFS= read -r _yak_word; do
            COMPREPLY+=("$_yak_word")
        done < <(compgen -f -- "$2")
    fi
    case $_yak_paths in
        files) compopt -o default ;;
        folders) compopt -o dirnames ;;
    esac 2>/dev/null
    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
    return 0
}

complete -F _yak yak

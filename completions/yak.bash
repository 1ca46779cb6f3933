# bash completion for yak. The command itself says what fits, so Tab knows the game.

_yak() {
    local paths word
    COMPREPLY=()
    {
        read -r paths
        while IFS=$'\t' read -r word _; do
            COMPREPLY+=("$word")
        done
    } < <("${1/#\~/$HOME}" __complete bash "${COMP_LINE:0:COMP_POINT}" "$2" </dev/null 2>/dev/null)
    case $paths in
        files) compopt -o default ;;
        folders) compopt -o dirnames ;;
    esac 2>/dev/null
    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
    return 0
}

complete -F _yak yak

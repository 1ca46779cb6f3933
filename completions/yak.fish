# fish completion for yak. The candidates come from yak itself, so they suit the current game.

function __yak_ask
    set -l __yak_program (string replace -r '^~' $HOME -- (commandline -opc)[1])
    command -q $__yak_program; or return
    set -l __yak_typed (commandline -pc | string collect)
    # yak looks up the variables that the line names, which may not be exported.
    set -l __yak_variables
    for __yak_name in (string match -ra '(?<=\$)[A-Za-z_]\w*' -- $__yak_typed)
        set -a __yak_variables "$__yak_name=$$__yak_name"
    end
    set __yak_typed (string replace -r '^\s*(\\\\.|\S)+\s' '' -- $__yak_typed | string collect)
    env $__yak_variables $__yak_program __complete fish "$__yak_typed" </dev/null 2>/dev/null
end

function __yak_complete
    set -l __yak_lines (__yak_ask)
    string join \n -- $__yak_lines[2..]
    if test "$__yak_lines[1]" = folders
        __fish_complete_directories (commandline -ct)
    end
end

complete -c yak -f -k -a '(__yak_complete)'
# Only fish's own completion of files follows ~, variables, escapes and equals signs.
complete -c yak -n 'contains -- files (__yak_ask)[1]' -F

# fish completion for yak. The command itself says what fits, so Tab knows the game.

function __yak_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    command -q $program; or return
    set -l lines (command $program __complete fish $words[2..] "$current" </dev/null 2>/dev/null)
    string join \n -- $lines[2..]
    switch "$lines[1]"
        case files
            __fish_complete_path "$current"
        case folders
            __fish_complete_directories "$current"
    end
end

complete -c yak -f -k -a '(__yak_complete)'

# Ctrl-@KEY@ replaces the request on the command line with the planned command.
function _zyra_plan
    set -l request (commandline | string collect)
    set -lx ZYRA_LAST_LINE $history[1]
    echo
    if set -l planned (@PLANNER@ --prompt="$request" </dev/null)
        commandline --replace -- "$planned"
    end
    # The repaint moves up by the height of the prompt, which would wipe out the warnings.
    for row in (fish_prompt)[2..]
        echo
    end
    commandline --function repaint
end
# Only `fix` is told the last line, which may hold a secret.
function _zyra_start
    test "$argv[2]" = fix; and set -fx ZYRA_LAST_LINE $history[1]
    command $argv
end
function zyra
    _zyra_start zyra $argv
end
function zwiz
    _zyra_start zwiz $argv
end
bind \c@KEY@ _zyra_plan
bind --mode insert \c@KEY@ _zyra_plan

# Ctrl-@KEY@ replaces the request on the command line with the planned command.
function _zyra_plan
    set -l request (commandline | string collect)
    string match -qr '\S' -- "$request"; or return 0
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
bind \c@KEY@ _zyra_plan
bind --mode insert \c@KEY@ _zyra_plan

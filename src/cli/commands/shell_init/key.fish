# Ctrl-@KEY@ replaces the request on the command line with the planned command.
function _zyra_plan
    set -l request (commandline | string collect)
    string match -qr '\S' -- "$request"; or return 0
    echo
    if set -l planned (@PLANNER@ --prompt="$request" </dev/null)
        commandline --replace -- "$planned"
    end
    # The repaint moves up by the height of the prompt, which would wipe out the warnings.
    string repeat --no-newline --count (math (fish_prompt | count) - 1) \n
    commandline --function repaint
end
bind \c@KEY@ _zyra_plan
bind --mode insert \c@KEY@ _zyra_plan

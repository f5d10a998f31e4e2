# Ctrl-@KEY@ replaces the request on the command line with the planned command.
_zyra_plan() {
    local planned
    [[ $READLINE_LINE == *[![:space:]]* ]] || return 0
    planned=$(@PLANNER@ --prompt="$READLINE_LINE" </dev/null) || return 0
    READLINE_LINE=$planned
    READLINE_POINT=${#planned}
}
if [[ $- == *i* ]]; then
    bind -m emacs -x '"\C-@KEY@": _zyra_plan'
    bind -m vi-insert -x '"\C-@KEY@": _zyra_plan'
fi

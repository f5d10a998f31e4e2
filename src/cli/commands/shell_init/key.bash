# Ctrl-@KEY@ replaces the request on the command line with the planned command.
_zyra_plan() {
    local planned
    planned=$(ZYRA_LAST_LINE=$(_zyra_last) @PLANNER@ --prompt="$READLINE_LINE" </dev/null) || return 0
    READLINE_LINE=$planned
    READLINE_POINT=${#planned}
}
# Under a key, `fc` is one line behind.
_zyra_last() {
    HISTTIMEFORMAT= builtin history 1 | sed '1s/^ *[0-9]*[* ] *//'
}
# Only `fix` is told the last line, which may hold a secret.
_zyra_start() {
    if [[ $2 == fix ]]; then ZYRA_LAST_LINE=$(fc -ln -1) command "$@"; else command "$@"; fi
}
if [[ $- == *i* ]]; then
    function zyra { _zyra_start zyra "$@"; }
    function zwiz { _zyra_start zwiz "$@"; }
    bind -m emacs -x '"\C-@KEY@": _zyra_plan'
    bind -m vi-insert -x '"\C-@KEY@": _zyra_plan'
fi

# Ctrl-@KEY@ replaces the request on the command line with the planned command.
_zyra_plan() {
    emulate -L zsh
    local planned
    zle -I
    planned=$(ZYRA_LAST_LINE=${history[$((HISTCMD - 1))]} @PLANNER@ --prompt="$BUFFER" </dev/null) || return 0
    BUFFER=$planned
    CURSOR=$#BUFFER
}
# Only `fix` is told the last line, which may hold a secret.
_zyra_start() {
    if [[ $2 == fix ]]; then ZYRA_LAST_LINE=${history[$((HISTCMD - 1))]} command "$@"; else command "$@"; fi
}
function zyra { _zyra_start zyra "$@" }
function zwiz { _zyra_start zwiz "$@" }
zle -N _zyra_plan
bindkey -M emacs '^@KEY@' _zyra_plan
bindkey -M viins '^@KEY@' _zyra_plan

# Ctrl-@KEY@ replaces the request on the command line with the planned command.
_zyra_plan() {
    emulate -L zsh
    local planned
    [[ $BUFFER == *[^[:space:]]* ]] || return 0
    zle -I
    planned=$(@PLANNER@ --prompt="$BUFFER" </dev/null) || return 0
    BUFFER=$planned
    CURSOR=$#BUFFER
}
zle -N _zyra_plan
bindkey -M emacs '^@KEY@' _zyra_plan
bindkey -M viins '^@KEY@' _zyra_plan

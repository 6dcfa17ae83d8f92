#!/bin/sh
# ssh passes none of its -o options to the ssh of a jump host. It runs that one, like any ProxyCommand, as
# `$SHELL -c "exec ..."`. So this is its SHELL: it adds our options, and hands over to the person's shell.
command=${2#exec }
program=${command%% *}
case "$1 ${2%% *} /$program" in
'-c exec '*/ssh) set -- -c "exec $program $NEEDS_SSH_OPTIONS${command#"$program"}" ;;
esac
exec "$NEEDS_SHELL" "$@"

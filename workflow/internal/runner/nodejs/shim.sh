#!/bin/sh
# Stands before node, bun or deno on PATH, and switches on what no variable can.
here=${0%/*} name=${0##*/} real=
after=:$PATH:
after=${after#*:"$here":}
while [ -n "$after" ] && [ -z "$real" ]; do
	dir=${after%%:*} after=${after#*:}
	[ "$dir" != "$here" ] && [ -f "$dir/$name" ] && [ -x "$dir/$name" ] && real=$dir/$name
done
[ -n "$real" ] || { echo "sh: $name: not found" >&2; exit 127; }
preload="--require \"${here%/*}/preload.cjs\""
# Deno would load the plug-in too, though only the Node that a task may start has a use for it.
case "$name $1 $NODE_OPTIONS" in
"deno task "*) ;;
deno*"$preload"*) NODE_OPTIONS=${NODE_OPTIONS%%"$preload"*}${NODE_OPTIONS#*"$preload"} ;;
esac
[ "${SPECGATE_JOURNAL%/*}" = "${here%/*/*}" ] && [ -z "$PYTEST_CURRENT_TEST$BATS_TEST_NAME" ] || exec "$real" "$@"

if [ "$name" = node ]; then
	case $NODE_OPTIONS in *"$preload"*) ;; *) export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }$preload" ;; esac
	exec "$real" "$@"
fi

[ "$1" = test ] || exec "$real" "$@"
unset SPECGATE_JOURNAL # a runner that a test starts is not counted
report=${here%/*}/$name-$$
case "$name $* " in
*" --help "* | *" -h "* | *" --no-run "* | *" --junit-path"* | bun*" --reporter-outfile"*) exec "$real" "$@" ;;
esac
[ "$name" = bun ] && grep -qs junit bunfig.toml && exec "$real" "$@" # there is room for one report
pwd -P >"$report.dir"
shift
[ "$name" = deno ] && exec "$real" test --junit-path="$report.xml" "$@"
for arg; do
	shift
	case $arg in --reporter=dots | --reporter=dot) arg=--dots ;; esac
	set -- "$@" "$arg"
done
exec "$real" test --reporter=junit --reporter-outfile="$report.xml" "$@"

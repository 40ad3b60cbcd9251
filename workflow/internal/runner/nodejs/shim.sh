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
[ "${SPECGATE_JOURNAL%/*}" = "${here%/*/*}" ] && [ -z "$PYTEST_CURRENT_TEST$BATS_TEST_NAME" ] || exec "$real" "$@"

if [ "$name" = node ]; then
	preload="--require \"${here%/*}/preload.cjs\""
	case $NODE_OPTIONS in *"$preload"*) ;; *) export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }$preload" ;; esac
	exec "$real" "$@"
fi

[ "$1" = test ] || exec "$real" "$@"
unset SPECGATE_JOURNAL # a runner that a test starts is not counted
report=${here%/*}/$name-$$
case "$name $* " in
*" --help "* | *" -h "* | *" --no-run "* | *" --junit-path"* | bun*" --reporter-outfile"*) exec "$real" "$@" ;;
esac
pwd -P >"$report.dir"
shift
[ "$name" = deno ] && exec "$real" test --junit-path="$report.xml" "$@"
for arg; do
	shift
	case $arg in --reporter=dots | --reporter=dot) arg=--dots ;; esac
	set -- "$@" "$arg"
done
exec "$real" test --reporter=junit --reporter-outfile="$report.xml" "$@"

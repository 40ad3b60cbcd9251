#!/bin/sh
# Stands in front of cargo, which has no variable for either of two things: -q hides the names of the tests
# that pass, and without --no-fail-fast one failure hides every test after it.
real=$(cat "${0%/*}/../real")
[ -z "$SPECGATE_IN_CARGO" ] || exec "$real" "$@"
for word; do
	case $word in
	+* | -*) ;;
	*) command=$word; break ;;
	esac
done
case $command in
test | t) last=$command ;;
nextest) last=run ;;
*) exec "$real" "$@" ;;
esac
option=--no-fail-fast
case " $* " in *fail-fast* | *" --max-fail"* | *" --ff "* | *" --nff "* | *" --no-run "*) option= ;; esac
for word; do
	shift
	case $word in
	-q | --quiet) [ "$command" = nextest ] || continue ;;
	"$last") set -- "$@" "$word" $option; option=; continue ;;
	esac
	set -- "$@" "$word"
done
SPECGATE_IN_CARGO=1 CARGO_TERM_QUIET=false exec "$real" "$@"

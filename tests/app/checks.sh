# shellcheck shell=bash
# Shared by the tests that run the real program. They work in a scratch folder, with its output in out and err.
set -euo pipefail
programs=$(realpath "${1:?usage: $0 BUILD-FOLDER}")
scratch=$(mktemp -d)
cd "$scratch"
trap 'jobs -p | xargs -r kill -KILL 2>/dev/null || true; rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch/config
touch out err

fail() {
    echo "FAILED: $*"
    tail -n 20 out err
    exit 1
}

holds() { # FILE PATTERN
    grep -qE -- "$2" "$1" || fail "$1 lacks '$2'"
}

eventually() { # COMMAND...
    for _ in $(seq 1200); do
        "$@" 2>/dev/null && return
        sleep 0.1
    done
    fail "never true: $*"
}

start() { # PROGRAM ARGUMENT...
    "$programs/$1" "${@:2}" >out 2>err &
    running=$!
}

ends_with() { # STATUS
    local status=0
    wait "$running" || status=$?
    [ "$status" = "$1" ] || fail "exit status $status, not $1"
}

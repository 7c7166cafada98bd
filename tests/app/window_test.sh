#!/usr/bin/env bash
# Drives a real window with xdotool. Its title says what it is doing.
[ -n "${DISPLAY:-}" ] || { echo "skipped: no display"; exit 77; }
class=$(sed -n 's/^StartupWMClass=//p' "$(dirname "$0")/../../packaging/warpglass.desktop")
# shellcheck source=tests/app/checks.sh
source "$(dirname "$0")/checks.sh"

# Mesa's GLX driver leaks, and is unloaded before LeakSanitizer could tell its memory from ours.
export ASAN_OPTIONS=detect_leaks=0

find_window() {
    window=$(xdotool search --onlyvisible --name '^Warpglass: ')
}

focus() {
    eventually find_window
    xdotool windowmove "$window" 0 0 windowfocus --sync "$window"
}

open() { # PROGRAM ARGUMENT...
    start "$@" --size 800x720 --gl-debug
    focus
}

titled() { # PATTERN
    xdotool getwindowname "$window" | grep -qE -- "$1"
}

press() { # KEY TITLE-PATTERN
    xdotool key "$1"
    eventually titled "$2"
}

# Two keys in, two titles out: frames have run since whatever came before.
answers() {
    press space 'paused$'
    press space '(copy|ring)$'
}

type_path() { # KEY PATH
    xdotool key "$1" type "$2"
    xdotool key Return
}

click() { # X Y
    xdotool mousemove --window "$window" "$1" "$2" click 1
}

open warpglass --scene life --set width=256 --set height=256 --mode copy
xprop -id "$window" WM_CLASS | grep -q "\"$class\", \"$class\"" || fail "the class and instance must match the desktop entry"
press 3 'life, .*, ring$'
click 60 150
eventually titled 'copy$'

xdotool key b
eventually grep -q 'On this machine' out
holds out '^life +ring'
eventually titled 'copy$'
xdotool key Escape F1 r F12
eventually grep -q 'saved .*png' err

xdotool key F11
eventually titled 'recording$'
press F11 'copy$'
holds err 'recorded [0-9]+ frames: .*mp4'

xdotool windowsize "$window" 1 1 && answers
xdotool windowunmap --sync "$window" windowsize "$window" 500 400 windowmap --sync "$window" windowfocus --sync "$window"
answers
xdotool key ctrl+q
ends_with 0

# The window comes back as it was left. With no dialog program on the PATH, it asks for paths itself.
mkdir tools
echo '1,1,0,0,0,0.5,0 1,-1,0,0,0,-0.5,0' | tr ' ' '\n' >pair.csv
PATH=$PWD/tools start warpglass --mode copy --size 800x720 --gl-debug
focus
titled 'Warpglass: life, ' || fail "the last scene must come back"
xdotool key ctrl+c
eventually grep -q 'copied the pattern' err
type_path ctrl+s saved
eventually grep -q 'saved saved.wgs' err
type_path ctrl+o missing.rle
eventually grep -q 'cannot read missing.rle' err
printf '#!/bin/sh\necho pair.csv\n' >tools/zenity
chmod +x tools/zenity
press ctrl+o 'pair.csv, nbody'
press ctrl+v 'Warpglass: life, '
kill -INT "$running"
ends_with 0
holds config/warpglass/settings.json '/pair.csv"'

echo '{"version": 2}' >config/warpglass/settings.json
start warpglass saved.wgs --size 500x300 --frames 3 --gl-debug
ends_with 0
holds config/warpglass/settings.json '"version": 2'
rm config/warpglass/settings.json
start warpglass missing.rle
ends_with 2

open warpglass_faulty --set illegal=true
eventually titled 'CUDA has stopped'
press Escape 'faulty, cpu'
[ "$(grep -c 'CUDA is lost' err)" = 1 ] || fail "a sticky error must be reported once"
xdotool key ctrl+q
ends_with 0

# SIGTERM ends a start that would take minutes.
start warpglass --backend cpu --scene nbody --set bodies=16000000 --size 500x300 --frames 1
eventually find_window
eventually titled 'busy$'
kill -TERM "$running"
ends_with 0
! grep -q '"scene": "none"' config/warpglass/settings.json || fail "a start that never ended must not be the last scene"

start warpglass --scene nbody --size 500x300 --frames 3 --gl-debug
ends_with 0
# The loss of the X server saves a drawing.
if command -v Xvfb >/dev/null; then
    Xvfb -displayfd 3 -screen 0 900x800x24 3>display 2>/dev/null &
    x_server=$!
    eventually test -s display
    DISPLAY=:$(cat display)
    open warpglass --scene life --set width=256 --set height=256 --backend cpu --mode copy
    click 600 300
    answers
    kill "$x_server"
    ends_with 1
    holds err 'saved .*warpglass-life-.*wgs'
fi
echo "the window works"

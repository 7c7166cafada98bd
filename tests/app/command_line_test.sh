#!/usr/bin/env bash
# shellcheck source=tests/app/checks.sh
source "$(dirname "$0")/checks.sh"
unset DISPLAY WAYLAND_DISPLAY

exits() { # STATUS ARGUMENT...
    start warpglass "${@:2}"
    ends_with "$1"
}

refuses() { # PATTERN ARGUMENT...
    exits 2 "${@:2}"
    holds err "$1"
}

json() { # TEST
    jq -e "$1" out >/dev/null || fail "not true of the JSON: $1"
}

refuses 'choose from .*ripples' render --scene nope
refuses 'copy,zero-copy,ring' --mode nope
refuses 'this scene has .*resolution' render --scene ripples --set nope=1
refuses 'a whole number from' render --scene life --set width=0
refuses 'must be WxH' render --size 100
refuses 'from 1 to 16384' render --size 99999x1
refuses 'seed.*from 0 to 18446744073709551615' render --seed -1
refuses 'seed' render --seed 99999999999999999999999
refuses 'excludes' render --steps 1 --frames 1
refuses 'must end in .png' render --screenshot picture.jpg
refuses 'No such file' render --screenshot missing/picture.png
refuses 'must end in .json, .csv or .html' bench --output results.txt
refuses 'the cases are .*image-1920x1080' bench --filter nope
echo '{"schema": 2}' >future.json
refuses 'its schema is 2' bench --compare future.json

exits 1
holds err 'warpglass render'

exits 0 list --json
json '(.modes | length == 6) and any(.scenes[]; .name == "life" and any(.parameters[]; .key == "rule"))'

life=(render --scene life --set width=512 --set height=512 --set pattern=r-pentomino --steps 100 --size 64x64 --json --gl-debug)
exits 0 "${life[@]}" --backend cpu --mode copy --screenshot picture.png
json '.scene == "life" and .backend == "cpu" and .mode == "copy" and .steps == 100 and .stats.population == 121'
holds picture.png PNG
hash=$(jq .output_hash out)
exits 0 "${life[@]}" --backend cpu --mode surface
json ".mode == \"ring\" and .output_hash == $hash"
[ "$(grep -c 'surface is not available' err)" = 1 ] || fail "a fallback must warn once"
exits 1 "${life[@]}" --backend cpu --mode surface --strict
exits 0 render --scene ripples --steps 0 --size 1x1 --json
json '.steps == 0'
exits 0 render --scene ripples --steps 010 --size 1x1 --json
json '.steps == 10'
! "$programs/warpglass" list >/dev/full 2>err || fail "a lost result must be an error"

# shellcheck disable=SC2016
printf 'x = 3, y = 3, rule = B3/S23:T64,64\nb2o$2o$bo!' >r.rle
exits 0 render r.rle --steps 200 --size 64x48 --json
cp out unbroken.json
exits 0 render r.rle --steps 100 --size 64x48 --save half.wgs --save half.rle
holds half.rle 'Gen=100'
exits 0 render half.wgs --steps 100 --json
json ".output_hash == $(jq .output_hash unbroken.json) and .stats.generation == 200"
refuses 'must end in .wgs or .rle' render r.rle --save r.csv
refuses 'it holds the scene life, not ocean' render half.wgs --scene ocean
refuses 'opens only its saved states' render r.rle --scene ocean
head -c 999 half.wgs >cut.wgs
refuses 'cut.wgs: offset [0-9]+: the file is cut short' render cut.wgs
[ ! -e "$XDG_CONFIG_HOME" ] || fail "render must leave the window's settings alone"

film=(render --scene life --set width=64 --set height=64 --size 33x17 --frames 3 --record)
name='-a: 100% "b"; c.mp4'
exits 0 "${film[@]}" "./$name"
holds err 'recording second 1 of 1'
ffprobe -v error -of json -show_streams "./$name" >out
json '.streams[0] | .nb_frames == "3" and .width == 34 and .r_frame_rate == "60/1"'
exits 0 "${film[@]}" still.png
holds still-00003.png PNG
refuses 'an earlier take' "${film[@]}" still.png
refuses 'must end in .mp4' "${film[@]}" film.txt
echo precious >film.mp4
mkdir tools
PATH=$PWD/tools exits 1 "${film[@]}" film.mp4
holds err 'cannot start ffmpeg.*install it'
ln -s /bin/false tools/ffmpeg
PATH=$PWD/tools exits 1 "${film[@]}" film.mp4
holds film.mp4 precious

start warpglass_faulty render --set illegal=true
ends_with 1
holds err 'illegal memory access'
holds err 'CUDA is lost'

exits 0 doctor --json
json '.gl.available and (.cuda | has("driver")) and .modes[0] == {name: "copy", available: true, reason: ""}'
__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null exits 0 doctor
holds out 'There is no OpenGL 4.5'

one_case=(bench --quick --suite transport --filter vertices-65536)
exits 0 "${one_case[@]}" --json --output old.json --output old.csv --output old.html
json '.schema == 1 and .complete and (.rows | length >= 2) and all(.rows[]; .ms > 0 and .ms_p99 >= .ms and .unit == "frames/s")'
holds old.csv '^transport,vertices-65536,'
holds old.html '<svg'
jq '.rows[].ms *= 1000 | .rows[].noise = 0' old.json >slow.json
exits 0 "${one_case[@]}" --compare slow.json
holds out '-(99\.[0-9]|100\.0)%'

start warpglass bench --suite transport --output partial.json
eventually grep -q image-512x512 err
kill -INT "$running"
ends_with 1
cp partial.json out
json '(.complete | not) and .rows[0].case == "image-256x256"'
echo "the command line works"

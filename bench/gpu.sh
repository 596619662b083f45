#!/usr/bin/env bash
# Checks and times the count of queens on GPUs. It needs bash and awk, and no network.
#
#   bench/gpu.sh --pack FOLDER   makes FOLDER/gpu.sh, with the built command and its libraries,
#                                for a node that has only a driver and a glibc as new as this one
#   gpu.sh [OPTION...]           runs it, from there or from the checkout
#
#   --device I,J      in place of every GPU
#   --schemes "S..."  default: colours half-boards; beside colours, half-boards count whole boards
#                     only up to 22, and samples only up to 28
#   --whole "N..."    the boards to count to the end, from 12 to 24; default: 20 to 24
#   --sampled "N..."  the boards to count for a while; default: 26 28 29 30
#   --seconds S       how long that is; default: 15; it doubles up to three times while no unit ends
#   --recounts K      how many of their units the CPUs count again; default: 4
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
command=${BACKTRACK_BUILD:-$here/../build}/backtrack
target=(--gpu) schemes="colours half-boards" whole="20 21 22 23 24" sampled="26 28 29 30"
seconds=15 recounts=4 folder=

# OEIS A000170.
published=([12]=14200 73712 365596 2279184 14772512 95815104 666090624 4968057848 39029188884
    314666222712 2691008701644 24233937684440 227514171973736)
# The seconds that peterallenwebb/pnqueens reports on one RTX 5090. The last is the least that it
# projects.
pnqueens=([22]=8.6 [24]=282 [26]=11160 [28]=450000 [29]=5893200 [30]=21600000)

fail() { echo "gpu.sh: $1" >&2 && exit "${2:-2}"; }

# The node's own glibc must be used, since its driver was built for that. So must its own OpenCL
# loader if it has one, which is why ours goes in a folder apart.
pack() {
    local library suite programs=("$command")
    for suite in "${command%/*}"/tests/test_device_{colours,join}; do
        [ ! -x "$suite" ] || programs+=("$suite")
    done
    mkdir -p "$folder/lib" "$folder/loader"
    cp "${programs[@]}" "$0" "$folder/"
    for library in $(ldd "${programs[@]}" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }'); do
        cp -L "$library" "$folder/lib/"
    done
    library=$(PATH=$PATH:/sbin ldconfig -p | awk '$1 == "libOpenCL.so.1" && !found++ { print $NF }')
    [ -z "$library" ] || cp -L "$library" "$folder/loader/"
    echo "Copy $folder to the node, and run its gpu.sh there."
}

has_devices() {
    local wanted='"number"'
    [ "${target[0]}" != --gpu ] || wanted='"gpu"'
    [[ $("$command" info --json) == *$wanted* ]]
}

# A container is often given NVIDIA's driver without the file that names it, or without a loader.
find_driver() {
    has_devices && return
    local path=$here/loader:/usr/local/nvidia/lib64:/usr/local/nvidia/lib
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$path
    has_devices && return
    mkdir "$work/vendors"
    echo libnvidia-opencl.so.1 >"$work/vendors/nvidia.icd"
    export OCL_ICD_VENDORS=$work/vendors
}

# Runs the command, and sets `answer` and `took`.
timed() {
    local TIMEFORMAT=%R status=0
    { time "$command" "$@" >"$work/out" 2>"$work/err" || status=$?; } 2>"$work/time"
    answer=$(<"$work/out") took=$(<"$work/time")
    return $status
}

field() { [[ $answer =~ \"$1\":\ *([0-9][0-9.e+-]*) ]] && echo "${BASH_REMATCH[1]}"; }

# Usage: against_peer N SECONDS
against_peer() {
    awk -v n="$1" -v took="$2" -v peer="${pnqueens[$1]:-0}" 'BEGIN {
        if (peer && took > 0)
            printf "; %.3g times as fast as pnqueens %s on one RTX 5090", peer / took, n == 30 ? "projects" : "reports"
    }'
}

# These three count by `scheme`.
count_whole() {
    local n=$1
    timed count queens "$n" --scheme "$scheme" "${target[@]}" || fail "$(<"$work/err")"
    [ "$answer" = "${published[n]}" ] || fail "WRONG: n = $n gave $answer, not ${published[n]}" 1
    echo "n = $n: $answer, as published, in $took s$(against_peer "$n" "$took")"
}

# Any stretch of a large board's units is a fair sample. Units that were under way are not counted,
# so the projection errs on the long side.
count_sample() {
    local n=$1 ledger=$work/$scheme-$1.db status times limit spent finished units all verdict
    for times in 1 2 4 8; do
        limit=$(awk -v a=$((times * seconds)) -v b="$start" 'BEGIN { print a + b }')
        timed count queens "$n" --scheme "$scheme" "${target[@]}" --ledger "$ledger" --time-limit "$limit" ||
            grep -q 'time limit' "$work/err" || fail "$(<"$work/err")"
        spent=$(awk -v a="$took" -v b="$start" 'BEGIN { printf "%.1f", (a > b ? a - b : 0) }')
        timed status "$ledger" --json && finished=$(field "done") && units=$(field units) || finished=0
        [ "$finished" = 0 ] || break
    done
    if [ "$finished" = 0 ]; then
        echo "n = $n: no unit ended in $((times * seconds)) s, so nothing was checked; raise --seconds"
        return
    fi
    timed verify queens "$n" --ledger "$ledger" --sample "$recounts" --json --time-limit $((3 * seconds + 30)) &&
        status=0 || status=$?
    [ $status != 1 ] || fail "WRONG: the CPUs do not confirm n = $n: $answer" 1
    [ $status = 0 ] || grep -q 'time limit' "$work/err" || fail "$(<"$work/err")"
    verdict="the CPUs did not end their check; raise --seconds"
    [ $status != 0 ] || verdict="the CPUs agree on $(field recounted)"
    all=$(awk -v spent="$spent" -v units="$units" -v finished="$finished" 'BEGIN { printf "%.0f", spent * units / finished }')
    echo "n = $n: $finished of $units units in $spent s, so all in $all s$(against_peer "$n" "$all"); $verdict"
}

# Units differ much in size, and `estimate` allows for that. So it is the better guide where few end.
project() {
    local n=$1
    timed estimate queens "$n" --scheme "$scheme" "${target[@]}" --json \
        --time-limit "$(awk -v a="$seconds" 'BEGIN { print a / 2 + 1 }')" || fail "$(<"$work/err")"
    awk -v n="$n" -v total="$(field solutions)" -v all="$(field seconds)" -v error="$(field seconds_error)" \
        -v peer="$(against_peer "$n" "$(field seconds)")" 'BEGIN {
        printf "Q(%d) is about %.3g, and is projected to take %.4g +- %.2g hours%s\n", n, total, all / 3600, error / 3600, peer
    }'
}

# Usage: wanted N MOST_FOR_HALF_BOARDS
wanted() { [ "$scheme" = colours ] || [[ $schemes != *colours* ]] || [ "$1" -le "$2" ]; }

takes() { [[ $1 =~ $2 ]] || fail "cannot take '$option $1'. The usage:"$'\n'"$usage"; }

usage=$(awk 'NR > 3 && !sub(/^# ?/, "") { exit } NR > 3' "$0")
while [ $# -gt 0 ]; do
    option=$1 value=${2-?}
    case $option in
    --pack) takes "${2:-}" . && folder=$value ;;
    --device) takes "$value" '^[0-9,]+$' && target=(--device "$value") ;;
    --schemes) takes "$value" '^( *(colours|half-boards)( |$))+$' && schemes=$value ;;
    --whole) takes "$value" '^( *(1[2-9]|2[0-4])( |$))*$' && whole=$value ;;
    --sampled) takes "$value" '^( *[1-9][0-9]?( |$))*$' && sampled=$value ;;
    --seconds) takes "$value" '^[1-9][0-9]*$' && seconds=$value ;;
    --recounts) takes "$value" '^[1-9][0-9]*$' && recounts=$value ;;
    *) takes "" . ;;
    esac
    shift 2
done

if [ -x "$here/backtrack" ]; then
    command=$here/backtrack
    export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
fi
[ -x "$command" ] || fail "$command is not there; build it first, with scripts/run"
if [ -n "$folder" ]; then
    pack
    exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
find_driver
"$command" info
[[ $schemes != *colours* || -n ${BACKTRACK_VARIANT:-} ]] || "$command" info --tune "${target[@]}" ||
    fail "tuning failed; to go on without it, set BACKTRACK_VARIANT to a variant above, or to item-loop-128"

# The first run fills the driver's cache of compiled kernels.
read -r scheme _ <<<"$schemes"
for _ in first second; do
    timed count queens 8 --scheme "$scheme" "${target[@]}" || fail "$(<"$work/err")"
done
start=$took
echo "With ${target[*]}, all such devices count together; --device I times one."
echo "Starting takes $start s, which is part of the times of whole boards."
for scheme in $schemes; do
    echo "By $scheme:"
    for n in $whole; do
        ! wanted "$n" 22 || count_whole "$n"
    done
    for n in $sampled; do
        ! wanted "$n" 28 || count_sample "$n"
        [ "$scheme" != colours ] || project "$n"
    done
done

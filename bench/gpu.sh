#!/usr/bin/env bash
# Checks and times the count of queens on GPUs. It needs bash and awk, and no network.
#
#   bench/gpu.sh --pack FOLDER   makes FOLDER/gpu.sh, with the built command and its libraries,
#                                for a node that has only a driver and a glibc as new as this one
#   gpu.sh [OPTION...]           runs it, from there or from the checkout
#
#   --device I,J      in place of every GPU
#   --whole "N..."    the boards to count to the end, from 12 to 24; default: 18 to 22
#   --sampled "N..."  the boards to count for a while; default: 24 to 28
#   --seconds S       how long that is; default: 15
#   --recounts K      how many of their units the CPUs count again; default: 4
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
command=${BACKTRACK_BUILD:-$here/../build}/backtrack
target=(--gpu) whole="18 19 20 21 22" sampled="24 25 26 27 28" seconds=15 recounts=4 folder=

# OEIS A000170.
published=([12]=14200 73712 365596 2279184 14772512 95815104 666090624 4968057848 39029188884
    314666222712 2691008701644 24233937684440 227514171973736)
# The seconds that ygch/n_queens reports on one H800.
peer=([20]=4.1 29 250)

fail() { echo "gpu.sh: $1" >&2 && exit "${2:-2}"; }

# The node's own glibc must be used, since its driver was built for that. So must its own OpenCL
# loader if it has one, which is why ours goes in a folder apart.
pack() {
    local library programs=("$command")
    [ ! -x "${command%/*}/tests/test_devices" ] || programs+=("${command%/*}/tests/test_devices")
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

field() { [[ $answer =~ \"$1\":\ *([0-9]+) ]] && echo "${BASH_REMATCH[1]}"; }

count_whole() {
    local n=$1
    timed count queens "$n" "${target[@]}" || fail "$(<"$work/err")"
    [ "$answer" = "${published[n]}" ] || fail "WRONG: n = $n gave $answer, not ${published[n]}" 1
    awk -v n="$n" -v count="$answer" -v took="$took" -v peer="${peer[n]:-0}" 'BEGIN {
        printf "n = %d: %s, as published, in %.2f s", n, count, took
        print peer ? sprintf("; %.1f times as fast as ygch/n_queens on one H800", peer / took) : ""
    }'
}

# Any stretch of a large board's units is a fair sample. Units that were under way are not counted,
# so the projection errs on the long side.
count_sample() {
    local n=$1 ledger=$work/$1.db status=0 limit spent finished units
    limit=$(awk -v a="$seconds" -v b="$start" 'BEGIN { print a + b }')
    timed count queens "$n" "${target[@]}" --ledger "$ledger" --time-limit "$limit" || status=$?
    [ $status = 0 ] || grep -q 'time limit' "$work/err" || fail "$(<"$work/err")"
    spent=$took
    timed status "$ledger" --json && finished=$(field "done") && units=$(field units) || finished=0
    if [ "$finished" = 0 ]; then
        echo "n = $n: no unit ended in $seconds s, so nothing was checked; raise --seconds"
        return
    fi
    timed verify queens "$n" --ledger "$ledger" --sample "$recounts" --json && status=0 || status=$?
    [ $status != 1 ] || fail "WRONG: the CPUs do not confirm n = $n: $answer" 1
    [ $status = 0 ] || fail "$(<"$work/err")"
    awk -v n="$n" -v finished="$finished" -v units="$units" -v spent="$spent" -v start="$start" \
        -v checked="$(field recounted)" 'BEGIN {
        spent = spent > start ? spent - start : 0
        all = spent * units / finished
        printf "n = %d: %d of %d units in %.1f s, so all in %.0f s (%.3g days); the CPUs agree on %d\n",
            n, finished, units, spent, all, all / 86400, checked
    }'
}

takes() { [[ $1 =~ $2 ]] || fail "cannot take '$option $1'. The usage:"$'\n'"$usage"; }

usage=$(awk 'NR > 3 && !sub(/^# ?/, "") { exit } NR > 3' "$0")
while [ $# -gt 0 ]; do
    option=$1 value=${2-?}
    case $option in
    --pack) takes "${2:-}" . && folder=$value ;;
    --device) takes "$value" '^[0-9,]+$' && target=(--device "$value") ;;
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

# The first run fills the driver's cache of compiled kernels.
for _ in first second; do
    timed count queens 8 "${target[@]}" || fail "$(<"$work/err")"
done
start=$took
echo "With ${target[*]}, all such devices count together; --device I times one."
echo "Starting takes $start s, which is part of the times of whole boards."
for n in $whole; do count_whole "$n"; done
for n in $sampled; do count_sample "$n"; done

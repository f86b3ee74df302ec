#!/bin/sh
# Usage: NVCC=COMMAND sh kernels.sh UFUNCC FOLDER
# Checks in the GPU's code, with no GPU, that the flags which concern it have reached it.
set -eu
ufuncc=$1
folder=$2
library=$folder/libkernels.so
source=$(dirname "$0")/kernels.c
oldest=$($NVCC --list-gpu-arch | sort -V | sed -n '1s/compute_//p')
export NVCC_APPEND_FLAGS="${NVCC_APPEND_FLAGS:-} -Xfatbin=-compress=false" # PTX stays text

expect() {
    [ "$2" = "$3" ] || { echo "$1: expected $2, and found $3" >&2; exit 1; }
}

# How many lines of the library's PTX have the words $1.
count() {
    grep -acw "$1" "$library" || true
}

mkdir -p "$folder"
"$ufuncc" --targets=cuda --cuda-arch="sm_$oldest,compute_86" --static-runtime "$source" -o "$library"
expect "PTX for compute_86, of the ufuncs and the runtime's two files" 3 "$(count '.target sm_86')"

"$ufuncc" --targets=cuda --cuda-arch="compute_$oldest" -fsigned-char "$source" -o "$library"
expect "a char that is negative" yes "$([ "$(count 1111111)" -gt 0 ] && echo yes)"
expect "an overflow that nvcc rules out" 0 "$(count 2222222)"
expect "a store through another type" yes "$([ "$(count 3333333)" -gt 0 ] && echo yes)"

"$ufuncc" --targets=cuda --cuda-arch="compute_$oldest" -funsigned-char -fwrapv "$source" -o "$library"
expect "a char that is negative, under -funsigned-char" 0 "$(count 1111111)"
expect "an overflow, under -fwrapv" yes "$([ "$(count 2222222)" -gt 0 ] && echo yes)"
echo "The kernels for sm_$oldest follow their flags."

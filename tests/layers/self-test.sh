#!/bin/sh
# Shows that check.sh can fail: each case is a tree of one file, under the project's own layers.
set -eu
here=$(dirname "$0")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

# expect FILE INCLUDED COMPLAINT, where an empty complaint means that the include is allowed.
expect() {
    rm -rf "$root/compiler" "$root/runtime"
    mkdir -p "$root/compiler" "$root/runtime" "$root/${1%/*}"
    echo "#include $2" >"$root/$1"
    got=$(sh "$here/check.sh" "$here/layers.txt" "$root" || echo failed)
    wanted=${3:+$(printf '%s:1: %s\nfailed' "$1" "$3")}
    [ "$got" = "$wanted" ] || {
        echo "$1 including $2: wanted '$wanted', but got '$got'" >&2
        exit 1
    }
}

expect runtime/exec/a.c '"host/run.h"' ''
expect runtime/host/a.c '"host/run.h"' ''
expect runtime/base/a.c '<cuda/std/complex>' ''
expect runtime/include/ufunc/support/a.h '"../abi.h"' ''
expect compiler/driver/a.c '"front/read.h"' ''
expect compiler/emit/a.c '"tree/node.h"' ''

expect runtime/plan/a.h '"memory/place.h"' 'plan includes memory, which is above it'
expect runtime/device/a.cu '"host/run.h"' 'device includes its peer host'
expect runtime/exec/a.c '"cuda/interop.h"' 'exec may not include cuda'
expect runtime/base/a.c '"../call/call.h"' 'a relative path leaves base'
expect runtime/new/a.c '"base/array.h"' 'runtime/new is in no layer'
expect compiler/tree/a.c '"emit/emit.h"' 'tree includes emit, which is above it'
expect compiler/gpu/a.c '"simd/lanes.h"' 'gpu includes its peer simd'
expect compiler/check/a.c '"front/read.h"' 'check may not include front'
expect compiler/emit/a.c '"analysis/uses.h"' 'emit may not include analysis'

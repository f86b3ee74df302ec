#!/bin/sh
# Usage: sh check.sh LAYERS ROOT    prints each include under ROOT that LAYERS forbids, and fails
#
# A header of another folder is named in quotes by its path in its half: "base/array.h". An
# include may only point down, so there can be no cycle between folders.
set -eu
rules=$(cat "$1")
cd "$2"

sources=$(find $(echo "$rules" | sed -n 's/^\[\(.*\)\]$/\1/p') \
    -name '*.c' -o -name '*.h' -o -name '*.cu')

echo "$rules" | awk '
function complain(message) {
    print FILENAME ":" FNR ": " message
    failed = 1
}

function read_rule(    i) {
    if (/^\[/) {
        half = substr($1, 2, length($1) - 2)
    } else if ($2 == "includes-only" || $2 == "included-only-by") {
        is_narrowed[half, $1, $2] = 1
        for (i = 3; i <= NF; i++)
            allows[half, $1, $2, $i] = 1
    } else {
        for (i = 1; i <= NF; i++)
            level[half, $i] = FNR
    }
}

function forbids(folder, rule, other) {
    return (half, folder, rule) in is_narrowed && !((half, folder, rule, other) in allows)
}

function check_include(from, to) {
    if (level[half, to] > level[half, from])
        complain(from " includes " to ", which is above it")
    else if (level[half, to] == level[half, from])
        complain(from " includes its peer " to)
    else if (forbids(from, "includes-only", to) || forbids(to, "included-only-by", from))
        complain(from " may not include " to)
}

is_rules {
    if (NF > 0 && !/^#/)
        read_rule()
    next
}

FNR == 1 {
    depth = split(FILENAME, path, "/")
    half = path[1]
    folder = path[2]
    has_layer = (half, folder) in level
    if (!has_layer)
        complain(half "/" folder " is in no layer")
}

has_layer && /^[ \t]*#[ \t]*include[ \t]*"/ {
    split($0, quoted, "\"")
    steps = split(quoted[2], step, "/")
    ups = gsub(/\.\.\//, "", quoted[2])
    if (ups > depth - 3)
        complain("a relative path leaves " folder)
    else if (steps > 1 && step[1] != folder && (half, step[1]) in level)
        check_include(folder, step[1])
}

END { exit failed }
' is_rules=1 - is_rules=0 $sources

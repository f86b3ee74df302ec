#!/bin/sh
# Usage: sh freeze.sh, with ufuncc on PATH. `make freeze-abi` runs it.
#
# Writes abi-VERSION.txt: all that this release compiles the test project from, without comments.
# That takes in the support headers, because a library is built with their code inside it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cp -R "$(dirname "$(command -v ufuncc)")"/../include/* "$here"/project/*.[ch] "$work"
cd "$work"
ufuncc --targets=cpu,parallel,cudasim sample.c --emit -o sample
version=$(sed -n 's/.*UF_ABI_VERSION = \([0-9]*\).*/\1/p' ufunc/abi.h)
${CC:-cc} -xc -I. -MM main.c sample.uf.c sample.uf.cu >rules
files=$(tr -s ' \\' '\n\n' <rules | grep -v : | xargs realpath --relative-to=. | LC_ALL=C sort -u)

{
    echo "A library and a program of ABI version ${version:?}, from freeze.sh. Do not edit."
    for file in $files; do
        echo "==> $file"
        sed -zE 's#[ \t]*/\*([^*]|\*+[^*/])*\*+/##g' "$file" | sed '/^ *$/d; /^#line /d'
    done
} >frozen
cp frozen "$here/abi-$version.txt"

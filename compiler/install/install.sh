#!/bin/sh
# Usage: ROOT=DIR sh install.sh add PART BUILD FILE...    copies each BUILD/FILE to DIR/FILE
#        ROOT=DIR sh install.sh remove [PART]             removes one part, or all
#
# A part is "native", or the runtime for another machine. The installed tree records the files of
# each part and the folders that were made, so that any later version removes just those.
set -eu
umask 022
records=share/ufuncc/installed
folders=$ROOT/$records/folders

fail() {
    echo "$1" >&2
    exit 1
}

# Prints the folders that it makes.
make_folder() {
    [ ! -d "$ROOT/$1" ] || return 0
    make_folder "$(dirname "$1")"
    mkdir "$ROOT/$1"
    echo "$1"
}

remove_part() {
    while read -r file; do
        rm -f "$ROOT/$file"
    done <"$1"
    rm "$1"
}

add() {
    list=$ROOT/$records/$1.files
    build=$2
    shift 2
    mkdir -p "$ROOT/" && made=$(make_folder $records) && [ -w "$ROOT/$records" ] ||
        fail "cannot write in '$ROOT': use sudo, or give another PREFIX"
    [ "$(cd "$ROOT/" && pwd -P)" != "$(cd "$build" && pwd -P)" ] ||
        fail "'$ROOT' is the build folder: give another PREFIX"
    [ -z "$made" ] || echo "$made" >>"$folders"
    [ ! -f "$list" ] || remove_part "$list"
    for file; do
        make_folder "${file%/*}" >>"$folders"
        echo "$file" >>"$list"
        case $file in
        *.so) ln -sf "$(readlink "$build/$file")" "$ROOT/$file" ;;
        bin/* | *.so.*) install -m 755 "$build/$file" "$ROOT/$file" ;;
        *) install -m 644 "$build/$file" "$ROOT/$file" ;;
        esac
    done
}

remove() {
    what=${1:+the runtime for $1}
    if [ $# = 0 ]; then
        set -- "$ROOT/$records"/*.files
    else
        set -- "$ROOT/$records/$1.files"
    fi
    [ -f "$1" ] || fail "${what:-ufuncc} is not installed in '$ROOT': give the PREFIX that it had"
    for list; do
        remove_part "$list"
    done
    made=$(LC_ALL=C sort -ru "$folders")
    [ "$(ls "$ROOT/$records")" != folders ] || rm "$folders"
    for folder in $made; do
        rmdir "$ROOT/$folder" 2>/dev/null || true # it holds something else
    done
}

"$@"

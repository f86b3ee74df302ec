/* Libraries and programs of each ABI version, as freeze.sh stored them, on today's runtime. */
#include "install.h"

#include <ufunc/abi.h>

static void unpack(int version)
{
    succeed("awk '/^==> / { file = $2; system(\"mkdir -p $(dirname \" file \")\"); next } "
            "file { print >file }' \"$SOURCE/tests/install/abi-%d.txt\"",
            version);
}

static void build_and_run(const char *headers)
{
    succeed("$CC -O1 -I%s -fPIC -shared -xc sample.uf.c sample.uf.cu -o libsample.so -lm && "
            "$CC -I%s main.c ./libsample.so \"$BUILD/lib/libufunc.so.1\" -lm -o main",
            headers, headers);
    ck_assert_str_eq(succeed("LD_LIBRARY_PATH=\"$BUILD/lib\" ./main cpu parallel cudasim"),
                     "cpu ok\nparallel ok\ncudasim ok\n");
}

TEST_TIMES(a_frozen_library_runs_on_this_runtime, UF_ABI_VERSION)
{
    unpack(_i + 1);
    build_and_run("."); /* no header of today's is in reach */
}

TEST_TIMES(frozen_sources_build_with_todays_headers, UF_ABI_VERSION)
{
    unpack(_i + 1);
    succeed("rm -r ufunc");
    build_and_run("\"$SOURCE/runtime/include\"");
}

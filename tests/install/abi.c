/* Libraries and programs of each ABI version, as freeze.sh stored them, on today's runtime. */
#include "install.h"

#include <ufunc/abi.h>

TEST_TIMES(a_frozen_library_runs_on_this_runtime, UF_ABI_VERSION)
{
    succeed("awk '/^==> / { file = $2; system(\"mkdir -p $(dirname \" file \")\"); next } "
            "file { print >file }' \"$SOURCE/tests/install/abi-%d.txt\"",
            _i + 1);

    /* No header of today's is in reach. */
    succeed("$CC -O1 -I. -fPIC -shared -xc sample.uf.c sample.uf.cu -o libsample.so -lm && "
            "$CC -I. main.c ./libsample.so \"$BUILD/lib/libufunc.so.1\" -lm -o main");
    ck_assert_str_eq(succeed("LD_LIBRARY_PATH=\"$BUILD/lib\" ./main cpu parallel cudasim"),
                     "cpu ok\nparallel ok\ncudasim ok\n");
}

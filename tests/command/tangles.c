/* Jumps that go everywhere, as in a generated lexer. */
#include "command.h"

#include <stdio.h>

static const char *explained(int states)
{
    static char text[20000];
    size_t length = (size_t)snprintf(text, sizeof text, "UF_VECTORIZE()\nint run(int n) {\n");

    for (int i = 0; i < states; i++)
        length += (size_t)snprintf(text + length, sizeof text - length,
                                   "s%d: if (--n < 0) return %d; if (n & 1) goto s%d; "
                                   "if (n & 2) goto s%d;\n",
                                   i, i, (7 * i + 3) % states, (11 * i + 5) % states);
    snprintf(text + length, sizeof text - length, "return -1;\n}");
    write_source(text);
    return succeed("UFUNCC_FORCE_VECTORS=1 ufuncc k.c --targets=cpu --explain --emit -o k");
}

TEST(only_a_small_tangle_is_vectorised)
{
    assert_contains(explained(16), "cpu: vectorised");
    assert_contains(explained(150), "a great many labels");
}

/* C that the compiler takes, and libclang does not. */
#include "command.h"

TEST(a_call_before_any_declaration_says_what_to_write)
{
    write_source(
        "UF_VECTORIZE()\nint f(int x) { return later(x); }\nint later(int x) { return x; }");
    assert_refused("ufuncc k.c -o libk.a", 1,
                   "k.c:4:23: error: 'later' is called before it is declared; include its header");
}

/* gcc takes this initialiser, and libclang leaves it out. */
TEST(a_table_that_libclang_cannot_read_is_not_taken_for_zeros)
{
    write_source("static const int table[] = {5, sizeof 1.0dd};\n"
                 "UF_VECTORIZE()\nint f(int i) { return table[i]; }");
    assert_refused("ufuncc k.c -o libk.a", 1, "k.c:3:");
}

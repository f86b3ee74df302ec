/* The options that came after the first release, whose places are now fixed too. */
#include "support/listed.h"

#include <ufunc/runtime.h>

TEST(loop_dtypes_has_the_first_place_that_was_reserved)
{
    ck_assert_uint_eq(offsetof(uf_options, loop_dtypes), 88);
    ck_assert_uint_eq(sizeof(uf_options), 192);
}

/* Counts and byte offsets that do not fit 32 bits. */
#include "harness.h"

#include <sys/mman.h>

static const int64_t COUNT = ((int64_t)1 << 31) + 5;

TEST_EVERY_WAY(more_than_2_to_the_31_elements_are_all_visited)
{
    uf_array zeros = uf_strided_view(&(uint8_t){0}, UF_UINT8, 1, &COUNT, SHAPE(0)), ones = {0};

    assert_ok(call(inc, &zeros, &ones));
    assert_shape(&ones, COUNT);
    const char *bytes = ones.data;
    ck_assert_int_eq(bytes[0], 1);
    ck_assert_msg(memcmp(bytes, bytes + 1, (size_t)COUNT - 1) == 0, "not all are ones");
    uf_free(&ones);
}

/* Few elements, far apart. The pages between them are never touched on the host. */
TEST_EVERY_WAY(a_stride_may_exceed_32_bits)
{
    int64_t far = ((int64_t)1 << 31) + 4096;
    size_t bytes = (size_t)far + 4096;
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ck_assert_ptr_ne(memory, MAP_FAILED);
    uf_array x = uf_strided_view(memory, UF_FLOAT64, 2, SHAPE(2, 2), SHAPE(far, 8));
    uf_array backwards = stepped(x, 0, -1);

    for (int i = 0; i < 4; i++)
        put(&x, i, i + 1);
    assert_ok(call(mix, &x, &backwards, &x));
    assert_values(&x, 5, 8, 7, 10);
    munmap(memory, bytes);
}

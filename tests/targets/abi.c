/* What programs and generated libraries of earlier releases count on. */
#include "harness.h"

#include <ufunc/abi_cores.h>
#include <ufunc/abi_fold.h>

TEST(public_structs_keep_their_sizes)
{
    ck_assert_uint_eq(sizeof(uf_array), 1128);
    ck_assert_uint_eq(sizeof(uf_options), 192);
    ck_assert_uint_eq(sizeof(uf_error), 1616);
    ck_assert_uint_eq(sizeof(uf_ufunc), 176);
    ck_assert_uint_eq(sizeof(uf_loop), 224);
    ck_assert_uint_eq(sizeof(uf_kernels), 184);
    ck_assert_uint_eq(sizeof(uf_signature), 72);
    ck_assert_uint_eq(sizeof(uf_core_loop), 112);
    ck_assert_uint_eq(sizeof(uf_core_operand), 224);
    ck_assert_uint_eq(sizeof(uf_core_grid), 368);
    ck_assert_uint_eq(sizeof(uf_fold), 2336);
    ck_assert_uint_eq(sizeof(uf_grid), 192);
    ck_assert_uint_eq(sizeof(uf_kernel_operand), 64);
}

TEST(a_library_of_an_unknown_abi_is_refused)
{
    uf_ufunc future = add_ufunc_info;
    uf_array x = DOUBLES(1);

    future.abi_version = 999;
    assert_fails(uf_call(&future, (uf_array *[]){&x, &x, &x}, 3, NULL, &err), UF_ERR_ABI,
                 "ABI version 999");
    assert_values(&x, 1);
}

TEST(a_ufunc_describes_itself)
{
    ck_assert_str_eq(add_ufunc_info.name, "add");
    ck_assert_str_eq(add_ufunc_info.doc, "The sum of two numbers.");
    ck_assert_int_eq(add_ufunc_info.nloops, 4);
    ck_assert(add_ufunc_info.loops[0].flags & UF_LOOP_REORDERABLE);
    ck_assert(!(mix_ufunc_info.loops[0].flags & UF_LOOP_REORDERABLE));
    ck_assert_int_eq(divide_ufunc_info.nout, 2);
    ck_assert_str_eq(divide_ufunc_info.operand_names[3], "remainder");
}

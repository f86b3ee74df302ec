/* map_reduce of a function that has `reduce`, against naive loops. All the sums are exact. */
#include "fused.uf.h"
#include "methods.h"

#include <stdlib.h>
#include <ufunc/abi_fold.h>

static uf_array random_array(Random *random, uf_dtype dtype, int ndim, const int64_t shape[])
{
    uf_array array = filled(0, dtype, ndim, shape);

    for (int64_t i = 0, size = uf_size(&array); i < size; i++)
        put(&array, i, random_below(random, 8));
    return array;
}

/* Which total element `i` of `frame` goes to. */
static int64_t total_of(const uf_array *frame, unsigned folded, int64_t i)
{
    int64_t number = 0, step = 1;

    for (int axis = frame->ndim - 1; axis >= 0; i /= frame->shape[axis--]) {
        if (folded >> axis & 1)
            continue;
        number += i % frame->shape[axis] * step;
        step *= frame->shape[axis];
    }
    return number;
}

/* `a` has the whole shape. Sums start from 3, and the greatest from nothing. */
static void check_gaps(const Way *way, const uf_ufunc *fold, uf_array a, uf_array b,
                       unsigned folded)
{
    bool sums = fold == &total_ufunc_info;
    uf_array initial = uf_int(3), out = {0};
    uf_axes axes = {0};

    for (int axis = 0; axis < a.ndim; axis++)
        if (folded >> axis & 1)
            axes.axis[axes.count++] = axis;
    assert_ok(map_reduce_with(way, fold, &gap_ufunc_info,
                              (uf_options){.initial = sums ? &initial : NULL}, (uf_array[]){a, b},
                              2, &axes, &out));
    int64_t *wanted = calloc((size_t)uf_size(&out), sizeof *wanted);
    for (int64_t i = 0, size = uf_size(&a); i < size; i++) {
        int64_t gap = (int64_t)(get(&a, i) - read_element(&b, element_in(&a, &b, i)));
        int64_t *total = &wanted[total_of(&a, folded, i)], result = gap * gap + 1;
        *total = sums ? *total + result : *total > result ? *total : result;
    }
    for (int64_t i = 0; i < uf_size(&out); i++) {
        int64_t total = wanted[i] + (sums ? 3 : 0);
        require(get(&out, i) == (double)(out.dtype == UF_INT16 ? (int16_t)total : total),
                "%s of %s over axes %#x of %d elements: total %d is wrong", fold->name,
                uf_dtype_name(a.dtype), folded, (int)uf_size(&a), (int)i);
    }
    free(wanted);
    uf_free(&out);
}

TEST_EVERY_WAY(a_fused_sum_takes_any_axes_and_broadcasts)
{
    static const uf_dtype dtypes[] = {UF_INT16, UF_FLOAT32, UF_FLOAT64};
    static const int64_t shapes[][3] = {{1, 1, 1},   {1, 1, 70001}, {1, 9, 2500}, {1, 700, 3},
                                        {1, 70, 65}, {2, 4000, 5},  {5, 6, 100},  {40, 1, 300}};
    Random random = {1};

    for (int i = 0; i < LENGTH(shapes); i++) {
        for (unsigned folded = shapes[i][0] > 1 ? 1 : 2; folded < 8;
             folded += 1 + (shapes[i][0] == 1)) {
            uf_dtype dtype = dtypes[random_below(&random, LENGTH(dtypes))];
            int64_t some[3];
            for (int axis = 0; axis < 3; axis++)
                some[axis] = random_below(&random, 3) ? shapes[i][axis] : 1;
            uf_array a = random_array(&random, dtype, 3, shapes[i]);
            uf_array b = random_array(&random, dtype, 3, some);
            check_gaps(way, &total_ufunc_info, a, b, folded);
            check_gaps(way, &most_ufunc_info, swapped(a, 1, 2), swapped(b, 1, 2), folded);
            check_gaps(way, &total_ufunc_info, stepped(a, 2, -1), b, folded);
            uf_free(&a);
            uf_free(&b);
        }
    }
}

TEST_EVERY_WAY(a_fused_sum_takes_scalars_casts_and_any_out)
{
    Random random = {2};
    uf_array a = random_array(&random, UF_FLOAT64, 2, SHAPE(3, 500)),
             ones = FILLED(1, UF_FLOAT64, 3, 500);
    uf_array bytes = random_array(&random, UF_UINT8, 1, SHAPE(500)),
             narrow = FILLED(0, UF_FLOAT32, 3);
    uf_array first = uf_pick(ones, 1, 0), two = uf_int(2), three = uf_float(3);

    check_gaps(way, &total_ufunc_info, a, uf_view(&(double){2}, UF_FLOAT64, 0, NULL), 2);
    check_gaps(way, &total_ufunc_info, a, bytes, 2);
    assert_ok(map_reduce_with(way, &total_ufunc_info, &gap_ufunc_info,
                              (uf_options){.dtype = UF_FLOAT64}, (uf_array[]){ones, three}, 2,
                              &UF_AXES(1), &narrow));
    assert_values(&narrow, 2500, 2500, 2500);
    assert_ok(map_reduce_with(way, &total_ufunc_info, &gap_ufunc_info, (uf_options){0},
                              (uf_array[]){two, ones}, 2, &UF_AXES(1), &first));
    assert_values(&first, 1000, 1000, 1000);
    uf_free(&a);
    uf_free(&ones);
    uf_free(&bytes);
    uf_free(&narrow);
}

/* The function's other code is taken away, so only the fused code can give the sum. */
TEST_EVERY_WAY(the_fused_code_is_what_runs)
{
    uf_array x = FILLED(3, UF_FLOAT64, 4, 1000), out = {0}, columns = {0};
    uf_loop loop = gap_ufunc_info.loops[2];
    uf_ufunc bare = gap_ufunc_info;
    const uf_kernels **kernels = (uf_target)DEVICE == UF_CUDA ? &loop.cuda : &loop.cudasim;
    uf_kernels fused = {.fused = (*kernels)->fused};

    if (way->on_device || way->target != (uf_target)DEVICE) {
        loop.strided = loop.scalar = NULL;
        for (int isa = 0; isa < UF_ISA_SLOTS; isa++)
            loop.blocks[isa] = NULL;
        *kernels = &fused;
    }
    bare.loops = &loop;
    bare.nloops = 1;
    assert_ok(map_reduce_with(way, &total_ufunc_info, &bare, (uf_options){0},
                              (uf_array[]){x, uf_float(1)}, 2, NULL, &out));
    assert_values(&out, 20000);
    assert_ok(map_reduce_with(way, &total_ufunc_info, &bare, (uf_options){0},
                              (uf_array[]){x, uf_float(1)}, 2, &UF_AXES(0), &columns));
    for (int64_t i = 0; i < 1000; i++)
        require(get(&columns, i) == 20, "column %d", (int)i);
    uf_free(&columns);
    uf_free(&x);
    uf_free(&out);
}

TEST_EVERY_WAY(a_function_that_can_fail_is_not_fused)
{
    uf_array x = FILLED(4, UF_FLOAT64, 1000), out = {0};

    put(&x, 777, -1);
    assert_fails(map_reduce_with(way, &total_ufunc_info, &checked_root_ufunc_info, (uf_options){0},
                                 &x, 1, NULL, &out),
                 UF_ERR_STATUS, "777");
    uf_free(&x);
}

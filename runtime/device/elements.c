/* Launches the kernels of an elementwise loop. */
#include "device/piece.h"
#include "plan/tuning.h"

/* A kernel reads as many operands as it has. */
typedef struct arguments {
    uf_stripes stripes; /* only the striped kernel starts from here */
    uf_grid grid;
    uf_kernel_operand operands[UF_MAX_OPERANDS];
} arguments;

/* Whether no pack straddles the end of a run of so many elements. */
static bool holds_packs(const uf_piece *p, int64_t run)
{
    return run % p->kernels->pack == 0 || run == p->plan.count;
}

static uf_access choose_access(const uf_piece *p, const uf_grid *grid, int k, uf_dtype dtype)
{
    const uf_plan *plan = &p->plan;
    uf_dtype stored = p->job->arrays[k]->dtype;
    int64_t size = uf_dtypes[stored].size, pack = p->kernels->pack;

    if (p->job->arrays[k]->memory == UF_HOST_MEMORY)
        return UF_ACCESS_VALUE;
    if (!uf_is_aligned(plan, k, 0, size))
        return UF_ACCESS_CONVERTED;
    bool is_spaced =
        plan->length[0] > 1 && holds_packs(p, uf_run_length(plan, k, plan->stride[0][k]));
    if (stored != dtype)
        return pack > 1 && is_spaced && uf_has_quick_cast(stored, dtype) ? UF_ACCESS_CAST
                                                                         : UF_ACCESS_CONVERTED;
    if (uf_run_length(plan, k, size) == plan->count &&
        (uintptr_t)plan->data[k] % (uintptr_t)(pack * size) == 0)
        return UF_ACCESS_DENSE;
    if (plan->length[0] % pack == 0 && plan->stride[0][k] == size &&
        uf_is_aligned(plan, k, 1, pack * size))
        return UF_ACCESS_ROWS;
    if (holds_packs(p, uf_run_length(plan, k, 0)))
        return UF_ACCESS_REPEATED;
    if (is_spaced)
        return UF_ACCESS_SPACED;
    return grid->ndim > 1 &&
                   holds_packs(p, (int64_t)grid->extent[0].length * grid->extent[1].length)
               ? UF_ACCESS_WRAPPED
               : UF_ACCESS_STRIDED;
}

/* A spaced pack is worth storing only if the next thread's is nearer than its own elements. */
static bool stores_well(const uf_kernel_operand *operand)
{
    if (operand->access == UF_ACCESS_SPACED)
        return operand->stride[1] != 0 &&
               uf_magnitude(operand->stride[1]) < uf_magnitude(operand->stride[0]);
    return operand->access == UF_ACCESS_DENSE || operand->access == UF_ACCESS_ROWS;
}

static bool suits_packs(const uf_piece *p, const arguments *launch)
{
    if (!p->kernels->packed || p->job->masked ||
        (p->plan.count < UF_TWO_LAUNCHES && p->plan.count % p->kernels->pack != 0))
        return false;
    for (int k = 0; k < p->job->operands; k++) {
        const uf_kernel_operand *operand = &launch->operands[k];
        if (operand->access == UF_ACCESS_CONVERTED ||
            (p->job->roles[k] & UF_WRITES && !stores_well(operand)))
            return false;
    }
    return true;
}

static bool suits_stripes(const uf_piece *p, const uf_grid *grid)
{
    if (!p->kernels->striped || grid->extent[0].length < UF_STRIPED_ROW)
        return false;
    for (int k = 0; k < p->job->operands; k++) {
        const uf_array *array = p->job->arrays[k];
        uf_dtype own = p->job->loop->dtypes[k];
        if (array->memory != UF_HOST_MEMORY &&
            (!uf_is_aligned(&p->plan, k, 0, uf_dtypes[array->dtype].size) ||
             (array->dtype != own && uf_max(array->dtype, own) > UF_FLOAT64)))
            return false;
    }
    return true;
}

/* A pack takes such an input element by element, and each of those loads has a warp go through all
 * of its cache lines. */
static bool has_many_unaligned_inputs(const uf_piece *p, const arguments *launch)
{
    int count = 0;

    for (int k = 0; k < p->job->operands; k++) {
        const uf_kernel_operand *operand = &launch->operands[k];
        count += operand->access >= UF_ACCESS_SPACED && operand->access <= UF_ACCESS_STRIDED &&
                 uf_magnitude(operand->stride[0]) == uf_dtypes[operand->dtype].size;
    }
    return count >= UF_UNALIGNED_INPUTS;
}

/* Launches `kernel` on elements [first, end), of which each thread takes `pack`. */
static uf_status launch_range(const uf_piece *p, uf_launcher *kernel, arguments *launch,
                              int64_t first, int64_t end, int64_t pack)
{
    uf_geometry geometry = uf_geometry_for((end - first) / pack, 1);

    if (first == end)
        return UF_OK;
    launch->grid.first = (uint32_t)first;
    launch->grid.end = (uint32_t)end;
    return p->place->backend->launch(kernel, &geometry, &launch->grid, p->place->stream, p->err);
}

static uf_status launch_stripes(const uf_piece *p, arguments *launch)
{
    int64_t row = launch->grid.extent[0].length;
    int64_t in_row = uf_divide_up(row, p->kernels->stripe * UF_WARP);
    int64_t count = p->plan.count / row * in_row;
    uf_geometry geometry = uf_geometry_for(count * UF_WARP, 1);

    launch->stripes = (uf_stripes){uf_make_extent(in_row), (uint32_t)count};
    return p->place->backend->launch(p->kernels->striped, &geometry, launch, p->place->stream,
                                     p->err);
}

uf_status uf_launch_elements(const uf_piece *p, const uf_grid *grid)
{
    int64_t count = p->plan.count, pack = p->kernels->pack;
    arguments launch;

    launch.grid = *grid;
    for (int k = 0; k < p->plan.arrays; k++) {
        bool is_mask = k == p->job->operands;
        uf_dtype dtype = is_mask ? UF_BOOL : p->job->loop->dtypes[k];
        *(is_mask ? &launch.grid.where : &launch.operands[k]) =
            uf_piece_operand(p, k, choose_access(p, grid, k, dtype), dtype);
    }
    int64_t packed = suits_packs(p, &launch) ? count - count % pack : 0;
    if ((packed == 0 || has_many_unaligned_inputs(p, &launch)) && suits_stripes(p, grid))
        return launch_stripes(p, &launch);
    UF_TRY(launch_range(p, p->kernels->packed, &launch, 0, packed, pack));
    return launch_range(p, p->kernels->general, &launch, packed, count, 1);
}

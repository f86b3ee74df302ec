/* Launches a gufunc's direct kernel. */
#include "device/cores.h"
#include "memory/memory.h"
#include "plan/tuning.h"

typedef struct arguments {
    uf_direct_grid direct;
    uf_direct_operand operands[UF_MAX_CORE_OPERANDS];
} arguments;

/* Several elements repay a thread's setting up, as long as there are threads enough. A status is
 * reported by the thread's number. */
static int64_t turns_for(const uf_core_piece *c)
{
    const uf_plan *plan = &c->piece.plan;

    if (c->piece.job->loop->flags & UF_LOOP_STATUS)
        return 1;
    if (uf_device_flags(c->piece.job) & UF_WAYS_FORCED)
        return 2;
    return uf_min(uf_max(plan->count / UF_MANY_THREADS, 1), UF_THREAD_ELEMENTS);
}

/* Shortens the axis of the turns in the grid, so that it has a thread for each group of elements.
 * Returns how many groups there are. */
static int64_t group_elements(const uf_core_piece *c, uf_direct_grid *direct)
{
    const uf_plan *plan = &c->piece.plan;
    int64_t length = plan->length[c->chosen.turn_axis], inner = 1;
    int64_t groups = uf_divide_up(length, turns_for(c));
    int position = 0;

    if (c->chosen.turn_axis == 0 && groups > UF_WARP) /* so that each turn starts a cache line */
        groups = uf_min(uf_round_up(groups, UF_WARP), length);
    for (int axis = 0; axis < c->chosen.turn_axis; axis++) {
        inner *= plan->length[axis];
        position += plan->length[axis] > 1;
    }
    direct->inner = uf_make_extent(inner);
    direct->groups = uf_make_extent(groups);
    direct->turns = (uint32_t)(length / groups);
    direct->longer_groups = (uint32_t)(length % groups);
    direct->grid.end = (uint32_t)(plan->count / length * groups);
    if (length > 1)
        direct->grid.extent[position] = direct->groups;
    return groups;
}

/* Few threads are better in small blocks, which go to more multiprocessors. */
static int64_t threads_for(const uf_direct_grid *direct)
{
    int64_t threads = UF_KERNEL_THREADS;

    while (threads > UF_WARP && (direct->grid.end < threads * UF_MANY_BLOCKS ||
                                 threads * direct->scratch_bytes > UF_JOINT_BYTES))
        threads /= 2;
    return threads;
}

uf_status uf_launch_direct(const uf_core_piece *c)
{
    const uf_piece *piece = &c->piece;
    const uf_job *job = piece->job;
    arguments launch;
    uf_direct_grid *direct = &launch.direct;

    *direct = (uf_direct_grid){.grid = *c->grid,
                               .scratch_bytes = uf_scratch_bytes(job, job->loop->cores->scratch)};
    for (int i = 0; i < job->signature->count; i++)
        direct->size[i] = job->sizes[i];
    int64_t groups = group_elements(c, direct);
    for (int k = 0; k < job->operands; k++) {
        const uf_block *block = &c->chosen.blocks[k];
        int64_t step = groups < piece->plan.length[c->chosen.turn_axis]
                           ? groups * piece->plan.stride[c->chosen.turn_axis][k]
                           : 0;
        launch.operands[k] = (uf_direct_operand){
            uf_start_of(c, k), (int32_t)(block->stride[0] / block->size), (int32_t)step};
    }

    int64_t threads = threads_for(direct), blocks = uf_divide_up(direct->grid.end, threads);
    int64_t bytes = threads * direct->scratch_bytes;
    bool is_shared = bytes <= UF_JOINT_BYTES;
    if (!is_shared) {
        blocks = uf_min(blocks, uf_max(c->room / bytes, 1));
        UF_TRY(uf_take_bytes((void **)&direct->scratch, blocks * bytes, piece->place, piece->err));
    }
    uf_geometry geometry = {(uint32_t)blocks, (uint32_t)threads, 1, is_shared ? (uint32_t)bytes : 0,
                            0};
    uf_status status = piece->place->backend->launch(piece->kernels->direct, &geometry, &launch,
                                                     piece->place->stream, piece->err);
    return uf_release_bytes(direct->scratch, blocks * bytes, piece->place, status, piece->err);
}

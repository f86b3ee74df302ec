/* Chooses a ufunc's loop for the dtypes of its operands, by NumPy 2's rules and then by ours. */
#include "call/call.h"

/* How hard one pass over the loops tries. */
typedef struct rules {
    uf_casting casting;
    bool weak;   /* weak numbers fit any dtype of their category or above */
    bool narrow; /* integers fit any integer parameter, subject to a range check */
    bool feeds_back;
} rules;

/* bool < integer < real < complex */
static int category(uf_dtype dtype)
{
    int kind = uf_dtypes[dtype].kind;
    return kind == UF_KIND_UNSIGNED ? UF_KIND_SIGNED : kind;
}

/* Numbers are weak beside an array of their category or above. Real and complex count as one. */
static bool numbers_are_weak(const uf_prepared *call)
{
    int of_arrays = -1, of_numbers = -1;

    for (int k = 0; k < call->ufunc->nin; k++) {
        const uf_array *input = call->job.arrays[k];
        int *highest = input->flags & UF_WEAK ? &of_numbers : &of_arrays;
        int rank = input->dtype >= UF_COMPLEX64 ? UF_KIND_REAL : category(input->dtype);
        if (rank > *highest && input->dtype != UF_RECORD)
            *highest = rank;
    }
    return of_numbers >= 0 && of_arrays >= of_numbers;
}

static bool is_narrowed(uf_dtype from, uf_dtype to)
{
    return uf_is_integer(from) && uf_is_integer(to) && !uf_can_cast(from, to, UF_CAST_SAFE);
}

/* The dtype that the options demand of the loop's operand k, or UF_NO_DTYPE. */
static uf_dtype demanded(const uf_prepared *call, int k)
{
    const uf_options *options = call->options;

    if (options->loop_dtypes && options->loop_dtypes[k])
        return options->loop_dtypes[k];
    return k < call->ufunc->nin || call->ufunc->loops[0].dtypes[k] == UF_RECORD ? UF_NO_DTYPE
                                                                                : options->dtype;
}

static bool demands_an_output(const uf_prepared *call)
{
    for (int k = call->ufunc->nin; k < call->job.operands; k++)
        if (demanded(call, k))
            return true;
    return false;
}

/* A number whose dtype is demanded has nothing to be promoted with. */
static bool is_weak(const uf_prepared *call, int k, rules by)
{
    return call->job.arrays[k]->flags & UF_WEAK && (by.weak || demanded(call, k));
}

static bool input_fits(const uf_prepared *call, int k, uf_dtype to, rules by)
{
    const uf_array *input = call->job.arrays[k];

    if (call->job.roles[k] & UF_WRITES)
        return input->dtype == to;
    if (demanded(call, k))
        by.casting = call->options->casting;
    if (is_weak(call, k, by))
        return category(input->dtype) <= category(to) || by.casting == UF_CAST_UNSAFE;
    return uf_can_cast(input->dtype, to, by.casting) ||
           (by.narrow && is_narrowed(input->dtype, to));
}

static bool inputs_fit(const uf_prepared *call, const uf_loop *loop, rules by)
{
    if ((by.feeds_back && loop->dtypes[0] != loop->dtypes[2]) ||
        (loop->parts && !uf_records_fit(&call->job, loop)))
        return false;
    for (int k = 0; k < call->ufunc->nin; k++)
        if (!input_fits(call, k, loop->dtypes[k], by))
            return false;
    for (int k = 0; k < call->job.operands; k++)
        if (demanded(call, k) && loop->dtypes[k] != demanded(call, k))
            return false;
    return true;
}

/* The first output that cannot take the loop's results, or -1. */
static int unfit_output(const uf_prepared *call, const uf_loop *loop)
{
    for (int k = call->ufunc->nin; k < call->job.operands; k++)
        if (call->job.arrays[k] &&
            !uf_can_cast(loop->dtypes[k], call->job.arrays[k]->dtype, call->options->casting))
            return k;
    return -1;
}

/* How much of their range the integer arrays would lose, in bytes. */
static int narrowing(const uf_prepared *call, const uf_loop *loop)
{
    int lost = 0;

    for (int k = 0; k < call->ufunc->nin; k++) {
        uf_dtype from = call->job.arrays[k]->dtype, to = loop->dtypes[k];
        if (is_narrowed(from, to) && uf_dtypes[to].size <= uf_dtypes[from].size)
            lost += 1 + uf_dtypes[from].size - uf_dtypes[to].size;
    }
    return lost;
}

/* A safe cast never goes to an earlier dtype. So this many loops at the start can be passed over,
 * which a small call would notice. */
static int loops_too_narrow(const uf_prepared *call, rules by)
{
    const uf_ufunc *ufunc = call->ufunc;
    int k = 0, count = 0;

    while (k < ufunc->nin && call->job.arrays[k]->flags & UF_WEAK)
        k++;
    if (k == ufunc->nin || by.narrow || demanded(call, k) ||
        (by.casting != UF_CAST_SAFE && by.casting != UF_CAST_NO))
        return 0;
    while (count < ufunc->nloops && ufunc->loops[count].dtypes[k] < call->job.arrays[k]->dtype)
        count++;
    return count;
}

/* The first loop that fits, or when narrowing the one that narrows least. If there is none, *near
 * is a loop that only the outputs rule out. */
static const uf_loop *search(const uf_prepared *call, rules by, const uf_loop **near)
{
    const uf_loop *best = NULL;

    for (int i = loops_too_narrow(call, by); i < call->ufunc->nloops; i++) {
        const uf_loop *loop = &call->ufunc->loops[i];
        if (!inputs_fit(call, loop, by))
            continue;
        if (unfit_output(call, loop) >= 0)
            *near = *near ? *near : loop;
        else if (!by.narrow)
            return loop;
        else if (!best || narrowing(call, loop) < narrowing(call, best))
            best = loop;
    }
    return best;
}

static const char *operand_type(const uf_array *array)
{
    if (!(array->flags & UF_WEAK))
        return uf_dtype_name(array->dtype);
    return uf_is_integer(array->dtype) ? "int" : array->dtype == UF_FLOAT64 ? "float" : "complex";
}

static uf_status refuse_inputs(const uf_prepared *call, bool feeds_back, uf_error *err)
{
    const uf_ufunc *ufunc = call->ufunc;

    uf_describe(err, UF_ERR_TYPE, "no loop takes ");
    for (int k = 0; k < ufunc->nin; k++)
        uf_say_more(err, "%s%s %s%s", k ? ", " : "", call->names[k],
                    operand_type(call->job.arrays[k]),
                    call->job.roles[k] & UF_WRITES ? " (inout, so exactly)" : "");
    if (call->options->dtype)
        uf_say_more(err, " and gives %s", uf_dtype_name(call->options->dtype));
    for (int k = 0; call->options->loop_dtypes && k < call->job.operands; k++)
        if (uf_dtype_name(call->options->loop_dtypes[k]))
            uf_say_more(err, ", with %s as %s", call->names[k],
                        uf_dtype_name(call->options->loop_dtypes[k]));
    uf_say_more(err, "%s; the loops are", feeds_back ? ", with a result that can be fed back" : "");
    for (int i = 0; i < ufunc->nloops; i++) {
        uf_say_more(err, "%s (", i ? "," : "");
        for (int k = 0; k < call->job.operands; k++)
            uf_say_more(err, "%s%s",
                        k == ufunc->nin ? ")->("
                        : k             ? ","
                                        : "",
                        uf_operand_type(&ufunc->loops[i], k));
        uf_say_more(err, ")");
    }
    return UF_ERR_TYPE;
}

static uf_status refuse_cast(const uf_prepared *call, const uf_loop *loop, int k, uf_error *err)
{
    const char *own = uf_dtype_name(call->job.arrays[k]->dtype),
               *loops = uf_dtype_name(loop->dtypes[k]);
    bool input = k < call->ufunc->nin;

    return uf_fail(err, UF_ERR_TYPE, "casting '%s' does not allow %s %s to go from %s to %s%s",
                   uf_casting_name(call->options->casting), input ? "input" : "output",
                   call->names[k], input ? own : loops, input ? loops : own,
                   call->job.arrays[k]->flags & UF_BYTESWAPPED ? " in another byte order" : "");
}

/* The search is at most `safe`; this holds its result to the caller's own rule. */
static uf_status check_casts(uf_prepared *call, rules by, uf_error *err)
{
    const uf_loop *loop = call->job.loop;
    uf_casting casting = call->options->casting;

    call->narrowed = 0;
    for (int k = 0; k < call->job.operands; k++) {
        const uf_array *array = call->job.arrays[k];
        if (!array)
            continue;
        if (array->flags & UF_BYTESWAPPED && casting == UF_CAST_NO)
            return refuse_cast(call, loop, k, err);
        if (k >= call->ufunc->nin || array->dtype == loop->dtypes[k])
            continue;
        bool weak = is_weak(call, k, by);
        bool checked = (weak || by.narrow) && is_narrowed(array->dtype, loop->dtypes[k]);
        call->narrowed |= (uint32_t)checked << k;
        if (!weak && !uf_can_cast(array->dtype, loop->dtypes[k], casting) &&
            !(checked && casting == UF_CAST_SAME_KIND))
            return refuse_cast(call, loop, k, err);
    }
    return UF_OK;
}

/* The usual call converts nothing, and a small one would notice the cost of the full search. */
static const uf_loop *exact_match(const uf_prepared *call)
{
    const uf_job *job = &call->job;

    if (call->options->dtype || call->options->loop_dtypes ||
        call->options->casting == UF_CAST_NO || call->ufunc->nin == 0 ||
        call->ufunc->loops[0].parts)
        return NULL;
    const uf_loop *loop = call->ufunc->loops, *end = loop + call->ufunc->nloops;
    while (loop < end && loop->dtypes[0] != job->arrays[0]->dtype)
        loop++;
    for (int k = 0; loop < end && k < job->operands; k++)
        if (job->arrays[k] &&
            (job->arrays[k]->dtype != loop->dtypes[k] || job->arrays[k]->flags & UF_WEAK))
            return NULL;
    return loop < end ? loop : NULL;
}

uf_status uf_resolve(uf_prepared *call, bool feeds_back, uf_error *err)
{
    if (!feeds_back && (call->job.loop = exact_match(call))) {
        call->narrowed = 0;
        return UF_OK;
    }
    bool weak = numbers_are_weak(call);
    const rules passes[] = {
        {weak ? UF_CAST_SAFE : UF_CAST_NO, weak, false, feeds_back},
        {UF_CAST_SAFE, weak, false, feeds_back},
        {demands_an_output(call) ? call->options->casting : UF_CAST_SAFE, true, false, feeds_back},
        {UF_CAST_SAFE, true, true, feeds_back},
    };
    const uf_loop *near = NULL;

    for (size_t i = 0; i < sizeof passes / sizeof passes[0]; i++) {
        call->job.loop = search(call, passes[i], &near);
        if (call->job.loop)
            return check_casts(call, passes[i], err);
        if (near)
            return refuse_cast(call, near, unfit_output(call, near), err);
    }
    return refuse_inputs(call, feeds_back, err);
}

/* Works out an annotation from what a function does with its parameters. */
#include "analysis/first_use.h"
#include "analysis/uses.h"
#include "driver/wrap.h"

typedef struct Guess {
    Candidate *candidate;
    Strings in, out, inout, fields, strings;
} Guess;

static void leave_out(Candidate *candidate, const char *cause, const char *detail)
{
    if (candidate->reach != LEFT_OUT)
        candidate->setback = (Setback){cause, detail};
    candidate->reach = LEFT_OUT;
}

static bool has_array(const Type *type)
{
    for (int i = 0; type->kind == TY_RECORD && i < type->record->fields.count; i++)
        if (has_array(type->record->fields.items[i].type))
            return true;
    return type->kind == TY_ARRAY;
}

static void take_apart(Guess *g, const char *name, const Type *type)
{
    if (!is_struct(type))
        return;
    PUSH(g->fields, name);
    g->candidate->fields_need_blocks |= has_array(type);
}

static void guess_pointer(Guess *g, const Loop *loop, int i, const Type *declared)
{
    const Symbol *param = loop->function->params.items[i];
    const Type *pointee = param->type->base;
    const char *name = param_name(loop, i);
    /* A function that returns a pointer most likely lets this one go in that way. */
    int uses = param->pointee.bits & ~(is_pointer(loop->function->type->base) ? USE_ESCAPE : 0);
    bool is_written = !innermost(pointee)->is_const && uses & (USE_WRITE | USE_ESCAPE);
    bool has_bounds = declared->kind == TY_ARRAY && (declared->length >= 0 || declared->bound);
    int steps = is_struct(pointee) ? USE_NEXT_RECORD : USE_OFFSET | USE_ESCAPE | USE_LOST;
    bool goes_on = declared->kind == TY_ARRAY || pointee->kind == TY_ARRAY || uses & steps;
    bool has_dtype = dtype_of(innermost(pointee)) || is_struct(innermost(pointee));

    if (pointee->is_char && !is_written && !has_bounds) {
        PUSH(g->strings, name);
        return;
    }
    if (!has_bounds && goes_on && has_dtype)
        leave_out(
            g->candidate, "the length of an array is not known",
            format("'%s' seems to be an array, and nothing says how long; give it a bound, as "
                   "in %s[n], or a signature, in UF_GUVECTORIZE",
                   name, name));
    /* An array of one struct is how some libraries pass it by reference. */
    if (is_struct(pointee) && (!goes_on || declared->length == 1))
        take_apart(g, name, pointee);
    else
        g->candidate->is_generalized |= has_bounds && has_dtype;
    if (innermost(pointee)->is_const)
        return;

    int64_t bytes = !has_bounds ? pointee->size : is_variable_array(declared) ? 0 : declared->size;
    if (!is_written)
        PUSH(g->in, name);
    else if (uses & USE_READ)
        PUSH(*(seems_to_read_first(loop->function, param, bytes) ? &g->inout : &g->out), name);
}

static void add_option(Candidate *candidate, const char *option, Strings names)
{
    if (names.count > 0)
        PUSH(candidate->options, format("%s = (%s)", option, join(names, ", ")));
}

static const Symbol *find_missing(Symbol *function)
{
    Symbols reached = reachable_from(function);

    EACH(symbol, reached)
        if (!symbol->is_defined && !position_of(symbol->loc).is_system)
            return symbol;
    return NULL;
}

void guess_annotation(Candidate *candidate, const Loop *loop)
{
    /* Only a pointer result can have been dropped so far. */
    loop = loop->written ? loop->written : loop;
    const Symbol *function = loop->function, *missing = find_missing(loop->function);
    Guess g = {.candidate = candidate};

    candidate->is_generalized = false;
    if (missing)
        leave_out(candidate,
                  missing == function ? "the function's source is not given"
                                      : format("the source of '%s' is not given", missing->name),
                  format("the source of '%s' is not given; name its file too%s", missing->name,
                         missing == function ? "" : ", or use UF_REPLACE"));
    if (function->type->params.count == 0)
        leave_out(candidate, "the function has no parameters", "it has no parameters");
    take_apart(&g, result_name(loop), function->type->base);
    EACH(param, function->params) {
        if (is_pointer(param->type))
            guess_pointer(&g, loop, param_at,
                          param_at < loop->declared.count ? loop->declared.items[param_at]->type
                                                          : param->type);
        else
            take_apart(&g, param_name(loop, param_at), param->type);
    }
    candidate->fields = g.fields.count > 0 ? format("fields = (%s)", join(g.fields, ", ")) : NULL;
    add_option(candidate, "string", g.strings);
    add_option(candidate, "in", g.in);
    add_option(candidate, "inout", g.inout);
    add_option(candidate, "out", g.out);
}

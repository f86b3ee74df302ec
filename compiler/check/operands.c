/* Reads a loop's operands off its prototype. */
#include "check/check.h"

static const char *describe(const Type *type)
{
    switch (type->kind) {
    case TY_RECORD:
        return type->record->is_union ? "a union" : "a struct whose members are not known";
    case TY_POINTER:
        return "a pointer";
    case TY_ARRAY:
        return "an array";
    case TY_FUNCTION:
        return "a function";
    case TY_UNSUPPORTED:
        return type->what;
    default:
        return format("'%s'", scalar_name(type));
    }
}

/* The half types are stored as such only where the prototype says uf_t. */
static uf_dtype operand_dtype(const Loop *loop, int param, const Type *type)
{
    bool is_generic = param + 1 < loop->is_generic.count && loop->is_generic.items[param + 1];
    return is_generic && loop->binding && dtype_of(type) ? loop->binding : dtype_of(type);
}

static void take_as_record(Operand *operand, const Type *type, Loc loc, Diag *diag)
{
    operand->dtype = UF_RECORD;
    operand->record = unqualified(type);
    check_record(type, operand->name, loc, diag);
}

static Operand read_parameter(const Loop *loop, int i, Diag *diag)
{
    const Type *type = loop->function->type->params.items[i];
    const Type *declared = i < loop->declared.count ? loop->declared.items[i]->type : type;
    bool is_block = loop->annotation->is_generalized;
    Operand operand = {
        .name = param_name(loop, i), .param = i, .is_pointer = type->kind == TY_POINTER};
    const Type *element = !operand.is_pointer ? type
                          : is_block          ? innermost(type->base)
                                              : type->base;
    const Direction *direction = direction_of(loop, operand.name);

    operand.dtype = operand_dtype(loop, i, element);
    operand.is_named = direction != NULL;
    operand.is_string = find_mention(loop->annotation->strings, operand.name) != NULL;
    operand.role = direction                                  ? direction->role
                   : operand.is_pointer && !element->is_const ? UF_WRITES
                                                              : UF_READS;
    if (declared->kind == TY_UNSUPPORTED)
        element = declared;
    if (is_struct(element))
        take_as_record(&operand, element, param_loc(loop, i), diag);
    if (!is_block && (element->kind == TY_ARRAY ||
                      (declared->kind == TY_ARRAY && (declared->length > 1 || declared->bound))))
        diag_error(diag, param_loc(loop, i),
                   "parameter '%s' is an array, so it needs UF_GUVECTORIZE", operand.name);
    else if (!dtype_of(element) && !operand.record)
        diag_error(diag, param_loc(loop, i),
                   "parameter '%s' %s %s; an operand is a bool, an integer, a float, a double, a "
                   "complex number or a struct of those, or a pointer to one",
                   operand.name,
                   operand.is_pointer && element != declared ? "points to"
                                                             : "has an unsupported type,",
                   describe(element));
    else if (direction && operand.role & UF_WRITES && (!operand.is_pointer || element->is_const))
        diag_error(diag, direction->loc, "'%s' cannot be written, because it is %s", operand.name,
                   operand.is_pointer ? "const" : "not a pointer");
    return operand;
}

static void read_result(Loop *loop, Diag *diag)
{
    const Type *type = loop->function->type->base;
    const char *name = result_name(loop);

    if (loop->annotation->status) {
        loop->flags |= UF_LOOP_STATUS;
        loop->status = loop->annotation->status;
        if (!is_integer(type))
            diag_error(diag, loop->annotation->loc, "with 'status', '%s' must return an integer",
                       loop->function->name);
        return;
    }
    if (type->kind == TY_VOID)
        return;
    Operand result = {
        .name = name, .dtype = operand_dtype(loop, -1, type), .role = UF_WRITES, .param = -1};
    if (is_struct(type))
        take_as_record(&result, type, loop->function->loc, diag);
    else if (!dtype_of(type))
        diag_error(diag, loop->function->loc,
                   "'%s' returns %s, which is not a dtype; give several results through pointers",
                   loop->function->name, describe(type));
    PUSH(loop->operands, result);
}

static void check_options(Loop *loop, Diag *diag)
{
    const Annotation *annotation = loop->annotation;

    EACH(direction, loop->directions)
        if (!has_parameter(loop, direction.name))
            diag_error(diag, direction.loc, "'%s' has no parameter '%s'", loop->function->name,
                       direction.name);
    if (annotation->is_reorderable && (loop->nin != 2 || loop->operands.count != 3))
        diag_error(diag, annotation->loc, "'%s' is for functions with two inputs and one output",
                   loop->identity ? "identity" : "reorderable");
    else if (annotation->is_reorderable && takes_records(loop))
        diag_error(diag, annotation->loc,
                   "a ufunc with a struct has no reductions, so it takes neither 'identity' nor "
                   "'reorderable'");
    if (loop->identity && !dtype_of(loop->identity->type))
        diag_error(diag, annotation->identity.loc,
                   "the identity must be a number of one of the dtypes");
    if (loop->identity)
        loop->identity->name = format("%s_identity", loop->function->name);
    loop->flags |= annotation->is_reorderable ? UF_LOOP_REORDERABLE : 0;
}

static const char *obstacle_to_default(const Operand *operand, const Node *value)
{
    const Type *type = type_of_dtype(operand->dtype);

    if (operand->role != UF_READS || operand->shape.count > 0 || operand->record)
        return "only an input that is one number or a string can have one";
    if (!value || operand->is_string != (value->kind == N_STRING))
        return operand->is_string ? "it must be a string literal" : "it must be a real constant";
    if (operand->is_string)
        return strlen(value->text) + 1 < (size_t)value->type->length ? "it holds a null character"
                                                                     : NULL;
    if (!is_integer(type))
        return NULL;
    bool fits = value->kind == N_INT &&
                make_number(type, value->integer, NOWHERE)->integer == value->integer &&
                (value->integer >= 0 || value->type->is_unsigned == type->is_unsigned);
    return fits ? NULL : format("it is no %s", dtype_name(operand->dtype));
}

static void find_defaults(Loop *loop, Diag *diag)
{
    EACH(written, loop->annotation->defaults) {
        const char *obstacle = "there is no such operand";
        for (int k = 0; k < loop->operands.count; k++) {
            Operand *operand = &loop->operands.items[k];
            if (!equal(operand->name, written.input.name))
                continue;
            operand->fallback = loop->defaults.items[written_at];
            obstacle = obstacle_to_default(operand, operand->fallback);
        }
        if (obstacle)
            diag_error(diag, written.input.loc, "'%s' cannot have this default: %s",
                       written.input.name, obstacle);
    }
}

static bool is_readable(const Symbol *function)
{
    return function->body && !find_node(function->body, is_unsupported);
}

static void check_pointers(const Loop *loop, Diag *diag)
{
    const Loop *written = loop->written;

    if (!is_readable(written ? written->function : loop->function))
        return;
    EACH(operand, loop->operands)
        if (operand.is_pointer)
            check_pointer(loop, operand, diag);
    for (int k = 0; written && k < written->operands.count; k++)
        check_pointer(written, written->operands.items[k], diag);
}

static void find_loop_operands(Loop *loop, Diag *diag)
{
    const Symbol *function = loop->function;
    LIST(Operand) outputs = {0};
    int errors = diag->errors, written = 0;

    if (function->type->is_variadic || function->type->lacks_prototype) {
        diag_error(diag, function->loc, "'%s' needs a prototype with a fixed number of parameters",
                   function->name);
        return;
    }
    for (int i = 0; i < function->type->params.count; i++) {
        if (is_size_parameter(loop, i, param_name(loop, i))) {
            PUSH(loop->sizes, {.name = param_name(loop, i), .param = i});
            continue;
        }
        Operand operand = read_parameter(loop, i, diag);
        if (operand.role & UF_READS)
            PUSH(loop->operands, operand);
        else
            PUSH(outputs, operand);
    }
    loop->nin = loop->operands.count;
    read_result(loop, diag);
    EACH(output, outputs)
        PUSH(loop->operands, output);
    if (diag->errors == errors && loop->annotation->is_generalized)
        find_signature(loop, diag);
    if (diag->errors == errors)
        check_options(loop, diag);
    if (diag->errors == errors)
        find_defaults(loop, diag);
    if (diag->errors > errors)
        return;

    check_pointers(loop, diag);
    EACH(operand, loop->operands)
        written += (operand.role & UF_WRITES) != 0;
    if (loop->operands.count > UF_MAX_OPERANDS)
        diag_error(diag, function->loc, "'%s' has %d operands; the limit is %d", function->name,
                   loop->operands.count, UF_MAX_OPERANDS);
    else if (loop->operands.count == 0 ||
             (written == 0 && !loop->annotation->status && !loop->annotation->targets))
        diag_error(diag, function->loc,
                   "'%s' has no output: return a value, or write one through a pointer",
                   function->name);
}

void find_operands(Program *program, Diag *diag)
{
    EACH(loop, program->loops) {
        int errors = diag->errors;
        if (!loop->annotation->is_faulty)
            find_loop_operands(loop, diag);
        blame(loop, diag, errors);
        if (!loop->annotation->is_faulty)
            name_records(program, loop);
    }
}

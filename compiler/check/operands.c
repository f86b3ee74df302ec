/* Reads a loop's operands off its prototype. */
#include "check/check.h"

static const char *describe(const Type *type)
{
    switch (type->kind) {
    case TY_RECORD:
        return type->record->is_union ? "a union" : "a struct";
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

/* A prototype may leave its parameters unnamed. */
static const char *param_name(const Loop *loop, int i)
{
    if (i < loop->declared.count && *loop->declared.items[i]->name)
        return loop->declared.items[i]->name;
    bool named = i < loop->function->params.count && *loop->function->params.items[i]->name;
    return named ? loop->function->params.items[i]->name : format("x%d", i + 1);
}

Loc param_loc(const Loop *loop, int i)
{
    return i < loop->declared.count ? loop->declared.items[i]->loc : loop->annotation->loc;
}

static const Direction *direction_of(const Loop *loop, const char *name)
{
    EACH(direction, loop->annotation->directions)
        if (equal(direction.name, name))
            return &loop->annotation->directions.items[direction_at];
    return NULL;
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
    operand.role = direction                                  ? direction->role
                   : operand.is_pointer && !element->is_const ? UF_WRITES
                                                              : UF_READS;
    if (declared->kind == TY_UNSUPPORTED)
        element = declared;
    if (!is_block && (element->kind == TY_ARRAY ||
                      (declared->kind == TY_ARRAY && (declared->length > 1 || declared->bound))))
        diag_error(diag, param_loc(loop, i),
                   "parameter '%s' is an array, so it needs UF_GUVECTORIZE", operand.name);
    else if (!dtype_of(element))
        diag_error(diag, param_loc(loop, i),
                   "parameter '%s' %s %s; an operand is a bool, an integer, a float, a double or a "
                   "complex number, or a pointer to one",
                   operand.name,
                   operand.is_pointer && element != declared ? "points to"
                                                             : "has an unsupported type,",
                   describe(element));
    else if (direction && operand.role & UF_WRITES && (!operand.is_pointer || element->is_const))
        diag_error(diag, direction->loc, "'%s' cannot be written, because it is %s", operand.name,
                   operand.is_pointer ? "const" : "not a pointer");
    return operand;
}

static bool has_operand(const Loop *loop, const char *name)
{
    for (int i = 0; i < loop->function->type->params.count; i++)
        if (equal(param_name(loop, i), name))
            return true;
    return false;
}

static void read_result(Loop *loop, Diag *diag)
{
    const Type *type = loop->function->type->base;
    const char *name = "out";

    if (loop->annotation->status) {
        loop->flags |= UF_LOOP_STATUS;
        if (!is_integer(type))
            diag_error(diag, loop->annotation->loc, "with 'status', '%s' must return an integer",
                       loop->function->name);
        return;
    }
    if (type->kind == TY_VOID)
        return;
    if (!dtype_of(type))
        diag_error(diag, loop->function->loc,
                   "'%s' returns %s, which is not a dtype; give several results through pointers",
                   loop->function->name, describe(type));
    while (has_operand(loop, name))
        name = format("%s_", name);
    PUSH(loop->operands,
         {.name = name, .dtype = operand_dtype(loop, -1, type), .role = UF_WRITES, .param = -1});
}

static void check_options(Loop *loop, Diag *diag)
{
    const Annotation *annotation = loop->annotation;

    EACH(direction, annotation->directions)
        if (!has_operand(loop, direction.name))
            diag_error(diag, direction.loc, "'%s' has no parameter '%s'", loop->function->name,
                       direction.name);
    if (annotation->is_reorderable && (loop->nin != 2 || loop->operands.count != 3))
        diag_error(diag, annotation->loc, "'%s' is for functions with two inputs and one output",
                   loop->identity ? "identity" : "reorderable");
    if (loop->identity && !dtype_of(loop->identity->type))
        diag_error(diag, annotation->identity,
                   "the identity must be a number of one of the dtypes");
    if (loop->identity)
        loop->identity->name = format("%s_identity", loop->function->name);
    loop->flags |= annotation->is_reorderable ? UF_LOOP_REORDERABLE : 0;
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
    if (diag->errors > errors)
        return;

    EACH(operand, loop->operands) {
        written += (operand.role & UF_WRITES) != 0;
        if (operand.is_pointer && function->body && !find_node(function->body, is_unsupported))
            check_pointer(loop, operand, diag);
    }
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
        loop->annotation->is_faulty |= diag->errors > errors;
    }
}

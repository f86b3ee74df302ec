/* Imports calls: of the user's functions, of the C library, and of the compiler's builtins. */
#include "front/import.h"

#include <math.h>

static const char BUILTIN[] = "__builtin_";

/* The declaration of the function that an expression simply names, or a null cursor. */
static CXCursor named_function(Importer *im, CXCursor cursor)
{
    while (cursor.kind != CXCursor_DeclRefExpr) {
        Cursors children = children_of(cursor);
        if (cursor.kind == CXCursor_GenericSelectionExpr)
            cursor = selected_arm(im, cursor);
        else if ((cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr) &&
                 children.count == 1)
            cursor = children.items[0];
        else
            return clang_getNullCursor();
    }
    cursor = clang_getCursorReferenced(cursor);
    return cursor.kind == CXCursor_FunctionDecl ? cursor : clang_getNullCursor();
}

/* The name under which the library table knows this function, or NULL. */
static const char *library_name(Importer *im, CXCursor function)
{
    static const char *const aliases[][2] = {
        {"clzll", "clzl"},
        {"ctzll", "ctzl"},
        {"popcountll", "popcountl"},
        {"finite finitef __finite __finitef __finitel", "isfinite"},
        {"isinf_sign isinff __isinf __isinff __isinfl", "isinf"},
        {"isnanf __isnan __isnanf __isnanl", "isnan"},
        {"signbitf signbitl __signbit __signbitf __signbitl", "signbit"},
        {"__fpclassify __fpclassifyf __fpclassifyl", "fpclassify"},
    };
    const char *name = name_of(function);
    bool is_builtin = starts_with(name, BUILTIN);

    name += is_builtin ? strlen(BUILTIN) : 0;
    for (int i = 0; i < COUNT_OF(aliases); i++)
        name = is_one_of(name, aliases[i][0]) ? aliases[i][1] : name;
    const LibraryFunction *known = find_library_function(name);
    if (!known || is_builtin)
        return known ? name : NULL;
    return known->flags & LIB_BUILTIN || is_users_own(im, function) ? NULL : name;
}

static bool is_widened_double(const Node *node)
{
    const Type *from = node->kind == N_CAST ? OPERAND(node)->type : &void_type;
    return is_real(from) && from->size <= (is_integer(from) ? 4 : 8);
}

/* The value of a number that may have a minus sign, and 0 for anything else. */
static double literal_value(const Node *node)
{
    if (node->kind == N_CAST && node->is_implicit)
        return literal_value(OPERAND(node));
    if (is_unary(node, OP_NEGATE) && !node->type->is_unsigned)
        return -literal_value(OPERAND(node));
    if (node->kind == N_INT)
        return node->type->is_unsigned ? (double)(uint64_t)node->integer : (double)node->integer;
    return node->kind == N_FLOAT ? node->real : 0;
}

/* The arguments of __builtin_fpclassify, for the function that older headers call in its place. */
static Nodes with_classes(Node *number)
{
    static const int classes[] = {FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO};
    Nodes arguments = {0};

    for (int i = 0; i < COUNT_OF(classes); i++)
        PUSH(arguments, make_number(&int_type, classes[i], number->loc));
    PUSH(arguments, number);
    return arguments;
}

static Node *library_call(const char *name, const Type *type, Loc loc, Nodes arguments)
{
    Node *call = make_builtin(name, find_library_function(name), type, loc, arguments);

    if (is_one_of(name, "pow powf") && arguments.count == 2 && !is_constant(arguments.items[0]) &&
        is_short_power(literal_value(arguments.items[1])))
        call->library = &short_power;
    /* A GPU has no long double, but this one is nearly always made from a double. */
    if (is_one_of(name, "nexttoward nexttowardf") && is_widened_double(arguments.items[1])) {
        ARGUMENT(call, 1) = convert(OPERAND(ARGUMENT(call, 1)), &double_type);
        bool is_double = equal(name, "nexttoward");
        call->library = is_double ? find_library_function("nextafter") : &narrow_nexttoward;
        return with_text(call, is_double ? "nextafter" : name);
    }
    if (equal(name, "fpclassify") && arguments.count == 1)
        call->kids = with_classes(arguments.items[0]);
    if (call->library->flags & LIB_GENERIC && arguments.count > 0)
        name = format(
            "%s%s", name,
            math_suffix(common_type(arguments.items[arguments.count - 1]->type, &float_type)));
    return with_text(call, name);
}

Symbol *library_wrapper(Importer *im, CXCursor function)
{
    const char *name = library_name(im, function);
    const Type *type = type_of(im, function);
    Nodes arguments = {0};

    if (!name || type->is_variadic)
        return NULL;
    Symbol *wrapper = map_get(&im->reader->symbols, name);
    if (wrapper)
        return wrapper;
    wrapper = NEW(Symbol);
    *wrapper = (Symbol){.kind = SYM_FUNCTION,
                        .name = name,
                        .type = type,
                        .loc = loc_at(im, offset_of(function)),
                        .is_defined = true};
    EACH(param, type->params) {
        PUSH(wrapper->params, make_local("x", param, wrapper->loc));
        PUSH(arguments, make_reference(wrapper->params.items[param_at], wrapper->loc));
    }
    Node *call = library_call(name, type->base, wrapper->loc, arguments);
    wrapper->body = make_node(
        N_BLOCK, NULL, wrapper->loc,
        type->base->kind == TY_VOID ? call : make_node(N_RETURN, NULL, wrapper->loc, call));
    map_put(&im->reader->symbols, name, wrapper);
    PUSH(im->reader->program->symbols, wrapper);
    return wrapper;
}

static Node *pass_through(Importer *im, CXCursor call, const char *name, Nodes arguments)
{
    return make_builtin(name, &other_builtin, unqualified(type_of(im, call)),
                        loc_at(im, start_of(call)), arguments);
}

/* `value`, after the effects of the arguments that follow the first, which are only hints. */
static Node *after_hints(Nodes arguments, Node *value)
{
    for (int i = arguments.count - 1; i > 0; i--)
        if (has_effects(arguments.items[i]))
            value = make_binary(OP_COMMA, value->type, arguments.items[i], value);
    return value;
}

/* A double cannot carry every NaN, so one with a payload keeps its spelling. */
static Node *import_nan(Importer *im, CXCursor call, const char *name, const Node *payload)
{
    while (payload->kind == N_CAST)
        payload = OPERAND(payload);

    Node *value = payload->kind == N_STRING ? evaluate(im, call) : NULL;
    if (value && (*payload->text || starts_with(name, "nans")))
        value->text =
            format("%s%s(%s)", BUILTIN, name, quote(payload->text, strlen(payload->text)));
    return value;
}

/* A builtin that is an operator or a constant in disguise, or that only the C compiler knows. */
static Node *import_builtin(Importer *im, CXCursor call, const char *name, Nodes arguments)
{
    static const char *const comparisons[][2] = {
        {"isgreater", ">"},
        {"isgreaterequal", ">="},
        {"isless", "<"},
        {"islessequal", "<="},
    };
    Loc loc = loc_at(im, start_of(call));
    Node *value;

    for (int i = 0; i < COUNT_OF(comparisons); i++)
        if (equal(name, comparisons[i][0]))
            return with_text(make_binary(binary_op(comparisons[i][1]), &int_type,
                                         arguments.items[0], arguments.items[1]),
                             name);
    if (is_one_of(name, "expect expect_with_probability assume_aligned"))
        return after_hints(arguments, convert(arguments.items[0], type_of(im, call)));
    if (equal(name, "complex") && !is_long_double(arguments.items[0]->type))
        return make_complex(arguments.items[0], arguments.items[1]);
    if (equal(name, "unreachable"))
        return convert(make_number(&int_type, 0, loc), &void_type);
    if (equal(name, "prefetch"))
        return after_hints(arguments, convert(arguments.items[0], &void_type));
    if (equal(name, "constant_p"))
        return make_number(&int_type, is_constant(arguments.items[0]), loc);
    if (is_one_of(name, "inf inff infl huge_val huge_valf huge_vall") &&
        (value = evaluate(im, call)))
        return value;
    if (is_one_of(name, "nan nanf nanl nans nansf nansl") &&
        (value = import_nan(im, call, name, arguments.items[0])))
        return value;
    /* Only libclang knows the argument's type as it was written, and none evaluates it. */
    if (equal(name, "classify_type") && (value = evaluate(im, call)))
        return value;
    /* Inlining would change these. */
    if (strstr(name, "_address") || strstr(name, "jmp") || strstr(name, "object_size"))
        return make_unsupported(loc, format("'%s%s'", BUILTIN, name));
    return pass_through(im, call, format("%s%s", BUILTIN, name), arguments);
}

/* The arguments are converted again, because the definition may be in a file with other types. */
static Node *call_through(Node *function, Nodes arguments, const Type *result, Loc loc)
{
    const Type *type = function->type->kind == TY_POINTER ? function->type->base : function->type;

    if (type->kind != TY_FUNCTION)
        return function;
    if (type->lacks_prototype) {
        Type *exact = NEW(Type);
        *exact = (Type){.kind = TY_FUNCTION, .size = 1, .base = type->base};
        EACH(argument, arguments)
            PUSH(exact->params, argument->type);
        function = convert(function, pointer_to(type = exact));
    }
    if (arguments.count < type->params.count ||
        (arguments.count > type->params.count && !type->is_variadic))
        return make_fault(loc,
                          format("this call has %d arguments, but the function is defined with %d",
                                 arguments.count, type->params.count));

    Node *call = make_node(N_CALL, type->base, loc, function);
    EACH(argument, arguments)
        PUSH(call->kids, argument_at < type->params.count
                             ? convert(argument, type->params.items[argument_at])
                             : argument);
    return convert(call, result);
}

Node *import_call(Importer *im, CXCursor call)
{
    Cursors children = children_of(call);
    CXCursor function = named_function(im, children.items[0]);
    const Type *result = unqualified(type_of(im, call));
    Loc loc = loc_at(im, start_of(call));
    Nodes arguments = {0};

    for (int i = 1; i < children.count; i++)
        PUSH(arguments, import_value(im, children.items[i]));
    if (clang_Cursor_isNull(function))
        return call_through(import_value(im, children.items[0]), arguments, result, loc);

    const char *name = name_of(function), *known = library_name(im, function);
    if (starts_with(name, "__builtin_va_") && find_library_function(name))
        return import_argument_list_call(name, loc, arguments);
    if (starts_with(name, BUILTIN) && (!known || starts_with(known, "nan")))
        return import_builtin(im, call, name + strlen(BUILTIN), arguments);
    if (starts_with(name, "__sync_"))
        return pass_through(im, call, name, arguments);
    if (known)
        return library_call(known, result, loc, arguments);
    return call_through(make_reference(import_named(im, function), loc), arguments, result, loc);
}

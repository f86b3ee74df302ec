/* Imports what only a CPU can run: inline assembly and variable arguments. */
#include "front/import.h"

Node *import_assembly(Importer *im, CXCursor statement)
{
    Cursors operands = children_of(statement);
    Node *node = make_leaf(N_ASSEMBLY, NULL, loc_at(im, start_of(statement)));
    int end = end_of(statement), colons = 0;
    Text text = {0};

    put(&text, "__asm__");
    for (Token token = token_from(im, token_from(im, node->loc.offset).end); token.offset < end;
         token = token_from(im, token.end)) {
        int next = node->kids.count;
        if (token_is(token, "goto"))
            return make_unsupported(node->loc, "asm goto");
        if (next == operands.count || token.offset < start_of(operands.items[next])) {
            colons += token_is(token, ":");
            putf(&text, " %s", token_text(token));
            continue;
        }
        PUSH(node->kids, import_expression(im, operands.items[next]));
        node->integer += colons == 1;
        put(&text, "\n");
        token.end = end_of(operands.items[next]);
    }
    return with_text(node, text.chars);
}

static Node *argument_operation(const char *name, const Type *type, Loc loc, Nodes arguments)
{
    return make_builtin(name, find_library_function(name), type, loc, arguments);
}

Node *import_argument_list_call(const char *name, Loc loc, Nodes arguments)
{
    /* The second argument of va_start is a name, not a value. */
    while (arguments.count == 2 && arguments.items[1]->kind == N_CAST &&
           equal(name, "__builtin_va_start"))
        arguments.items[1] = OPERAND(arguments.items[1]);
    return argument_operation(name, &void_type, loc, arguments);
}

Node *import_next_argument(Importer *im, CXCursor cursor, CXCursor list)
{
    Nodes arguments = {0};

    PUSH(arguments, import_value(im, list));
    return argument_operation("__builtin_va_arg", unqualified(type_of(im, cursor)),
                              loc_at(im, start_of(cursor)), arguments);
}

#include "tree/inspect.h"

#include <inttypes.h>

const char *kind_name(NodeKind kind)
{
    static const char *const names[] = {
        [N_INT] = "int",
        [N_FLOAT] = "float",
        [N_STRING] = "string",
        [N_SYMBOL] = "symbol",
        [N_UNARY] = "unary",
        [N_POSTFIX] = "postfix",
        [N_BINARY] = "binary",
        [N_ASSIGN] = "assign",
        [N_CHOICE] = "choice",
        [N_CAST] = "cast",
        [N_CALL] = "call",
        [N_BUILTIN] = "builtin",
        [N_INDEX] = "index",
        [N_MEMBER] = "member",
        [N_COMPLEX] = "complex",
        [N_INIT] = "init",
        [N_LITERAL] = "literal",
        [N_STORAGE] = "storage",
        [N_BLOCK_VALUE] = "block_value",
        [N_LANE] = "lane",
        [N_PART] = "part",
        [N_VECTOR_MATH] = "vector_math",
        [N_UNSUPPORTED] = "unsupported",
        [N_BLOCK] = "block",
        [N_DECLARE] = "declare",
        [N_IF] = "if",
        [N_LOOP] = "loop",
        [N_DO] = "do",
        [N_SWITCH] = "switch",
        [N_CASE] = "case",
        [N_LABEL] = "label",
        [N_GOTO] = "goto",
        [N_BREAK] = "break",
        [N_CONTINUE] = "continue",
        [N_RETURN] = "return",
        [N_ASSEMBLY] = "assembly",
        [N_REGION] = "region",
        [N_EACH_PART] = "each_part",
        [N_EACH_LANE] = "each_lane",
    };
    return names[kind];
}

/* From left to right: "*[3]double" is a pointer to an array. */
static const char *type_text(const Type *type)
{
    const char *qualifier = type->is_const ? "const " : "";

    switch (type->kind) {
    case TY_POINTER:
        return format("%s*%s", qualifier, type_text(type->base));
    case TY_ARRAY:
        return format("[%" PRId64 "]%s", type->length, type_text(type->base));
    case TY_FUNCTION:
        return format("()%s", type_text(type->base));
    case TY_RECORD:
        return format("%s%s %s", qualifier, type->record->is_union ? "union" : "struct",
                      type->record->tag);
    case TY_UNSUPPORTED:
        return type->what;
    default:
        return format("%s%s", qualifier, scalar_name(type));
    }
}

static const char *symbol_text(const Symbol *symbol)
{
    static const char *const variants[] = {
        [VARIANT_SOLO] = "solo", [VARIANT_SIMD] = "simd", [VARIANT_TEAM] = "team"};

    if (symbol->original)
        return format("%s.%s", symbol->name, variants[symbol->variant]);
    return symbol->scalar || symbol->has_parts ? format("%s.vectors", symbol->name) : symbol->name;
}

/* What a node has besides its kind, its type and its kids. */
static const char *detail_of(const Node *node)
{
    if (node->op)
        return op_spelling(node->op);
    if (node->helper)
        return helper_name(node);
    switch (node->kind) {
    case N_INT:
        return format("%" PRId64, node->integer);
    case N_FLOAT:
        return format("%.17g", node->real);
    case N_STRING:
        return quote(node->text, (size_t)node->type->length - 1);
    case N_SYMBOL:
        return symbol_text(node->symbol);
    case N_DECLARE:
        return format("%s : %s", symbol_text(node->symbol), type_text(node->symbol->type));
    case N_MEMBER:
        return node->field->name;
    case N_LOOP:
        return node->marking ? "marked" : "";
    default:
        return node->text ? comment_text(node->text, " ") : "";
    }
}

static void dump_node(Text *text, const Node *node, int depth)
{
    putf(text, "%*s%s", 2 * depth, "", node ? kind_name(node->kind) : "-");
    if (node && *detail_of(node))
        putf(text, " %s", detail_of(node));
    if (node && node->type)
        putf(text, " : %s", type_text(node->type));
    put(text, "\n");
    for (int i = 0; node && i < node->kids.count; i++)
        dump_node(text, KID(node, i), depth + 1);
}

const char *dump_program(const Program *program)
{
    Symbols reached = reachable(roots_of(program));
    Text text = {0};

    EACH(symbol, reached) {
        putf(&text, "%s %s : %s\n", symbol->kind == SYM_FUNCTION ? "function" : "object",
             symbol_text(symbol), type_text(symbol->type));
        EACH(param, symbol->params)
            putf(&text, "  parameter %s : %s\n", symbol_text(param), type_text(param->type));
        if (symbol->body)
            dump_node(&text, symbol->body, 1);
        if (symbol->normal) {
            put(&text, "  in normal form\n");
            dump_node(&text, symbol->normal->body, 2);
        }
    }
    return string_of(&text);
}

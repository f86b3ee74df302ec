/* Writes the code that makes each true bool in a struct a 1, for bools.c. A whole block is done at
 * the start of the function that takes it as words. An inout block is changed where it lies. An
 * input is copied, and only if it must be:
 *
 *     uint8_t bits = 0;
 *     for (int64_t i = 0; i < n; i++)
 *         bits |= *(const uint8_t *)&given[i].on;
 *     item copy[n];
 *     if (bits > 1)
 *         for (int64_t i = 0; i < n; i++)
 *             copy[i] = given[i], copy[i].on = *(const uint8_t *)&given[i].on;
 *     const uint64_t *words = bits > 1 ? copy : given;
 */
#include "lower/lower.h"

/* Makes a statement of a bool in one object, and of the same bool in another. */
typedef Node *Action(Node *to, Node *from);

static Node *item_of(Node *array, Symbol *index)
{
    Node *first = convert(copy_tree(array), decayed(array->type));

    return make_node(N_INDEX, first->type->base, array->loc, first, refer_to(index));
}

/* `to` is a variable that all of them share, or else has the type of `from`. */
static Node *for_each_bool(Node *to, Node *from, Action *action)
{
    const Type *type = from->type;
    bool is_shared = !is_aggregate(to->type);

    if (type->kind == TY_BOOL)
        return action(copy_tree(to), from);
    if (type->kind == TY_ARRAY) {
        Symbol *i = make_local("i", &long_type, from->loc);
        Node *body = for_each_bool(is_shared ? to : item_of(to, i), item_of(from, i), action);
        return make_counted_loop(i, make_number(&long_type, type->length, from->loc), body);
    }
    Node *block = make_leaf(N_BLOCK, NULL, from->loc);
    for (int i = 0; i < type->record->fields.count; i++) {
        const Field *field = &type->record->fields.items[i];
        if (!is_padding(*field) && holds_bool(field->type))
            PUSH(block->kids, for_each_bool(is_shared ? to : make_member(copy_tree(to), field),
                                            make_member(copy_tree(from), field), action));
    }
    return block;
}

static Node *set_tidily(Node *to, Node *from)
{
    return make_assignment(to, convert(byte_of(from), &bool_type));
}

static Node *gather_bits(Node *bits, Node *from)
{
    return make_update(OP_BIT_OR, bits, convert(byte_of(from), &int_type));
}

static Node *copy_tidily(Node *to, Node *from)
{
    return make_node(N_BLOCK, NULL, to->loc, make_assignment(to, from),
                     for_each_bool(to, from, set_tidily));
}

Symbol *make_tidy_loader(const Type *record, Loc loc)
{
    Symbol *loader = void_function("tidy", loc), *copy = make_local("copy", record, loc);
    Symbol *given = new_parameter(loader, "given", pointer_to(qualified(record, true, false)));

    loader->body = make_node(N_BLOCK, NULL, loc, make_declaration(copy, NULL),
                             copy_tidily(refer_to(copy), make_pointee(refer_to(given))),
                             make_node(N_RETURN, NULL, loc, refer_to(copy)));
    retype(loader, record);
    return loader;
}

/* Blocks */

/* The function gets a parameter for the size, if it has none. */
static Node *length_of(Loop *loop, int dimension)
{
    Symbol *function = loop->function;
    Dimension described = loop->signature->dimensions.items[dimension];

    if (described.fixed)
        return make_number(&long_type, described.fixed, function->loc);
    EACH(size, loop->sizes)
        if (size.dimension == dimension)
            return convert(refer_to(function->params.items[size.param]), &long_type);
    PUSH(loop->sizes, {"length", function->params.count, dimension});
    Symbol *length = new_parameter(function, "length", &long_type);
    retype(function, function->type->base);
    return refer_to(length);
}

/* The last dimension is that of the words. */
static Node *count_of(Loop *loop, Operand words)
{
    Node *count = NULL;

    for (int i = 0; i < words.shape.count - 1; i++) {
        Node *length = length_of(loop, words.shape.items[i]);
        count = count ? make_binary(OP_MULTIPLY, &long_type, count, length) : length;
    }
    return count ? count : make_number(&long_type, 1, loop->function->loc);
}

static Node *for_each_record(Node *count, Node *to, Node *from, Action *action)
{
    Symbol *i = make_local("i", &long_type, from->loc);

    to = is_pointer(to->type) ? item_of(to, i) : to;
    return make_counted_loop(i, copy_tree(count),
                             action ? for_each_bool(to, item_of(from, i), action)
                                    : copy_tidily(to, item_of(from, i)));
}

/* Adds the statements to `block`, and gives a pointer to tidy structs. */
static Node *copy_if_untidy(Node *block, Node *count, Node *given)
{
    Loc loc = given->loc;
    Symbol *bits = make_local("bits", &int_type, loc);
    Symbol *copy = make_local("copy", pointer_to(unqualified(given->type->base)), loc);
    Node *room = make_node(N_STORAGE, copy->type, loc, convert(copy_tree(count), &size_type));
    Node *is_untidy =
        make_binary(OP_GREATER, &int_type, refer_to(bits), make_number(&int_type, 1, loc));

    PUSH(block->kids, make_declaration(bits, make_zero(&int_type)));
    PUSH(block->kids, for_each_record(count, refer_to(bits), given, gather_bits));
    PUSH(block->kids, make_declaration(copy, room));
    PUSH(block->kids, make_node(N_IF, NULL, loc, copy_tree(is_untidy),
                                for_each_record(count, refer_to(copy), given, NULL), NULL));
    return make_node(N_CHOICE, given->type, loc, is_untidy, convert(refer_to(copy), given->type),
                     given);
}

static void redirect(Node *node, void *pair)
{
    Symbol **from_to = pair;

    if (node->kind == N_SYMBOL && node->symbol == from_to[0])
        node->symbol = from_to[1];
}

void tidy_records_first(Loop *loop, Operand words, const Type *record)
{
    Symbol *function = loop->function, *param = function->params.items[words.param];
    bool is_input = words.role == UF_READS;
    Node *given = convert(refer_to(param), pointer_to(qualified(record, is_input, false)));
    Node *count = count_of(loop, words), *body = make_leaf(N_BLOCK, NULL, function->loc);

    if (is_input) {
        Symbol *tidy = make_local(param->name, param->type, param->loc);
        Node *start = convert(copy_if_untidy(body, count, given), tidy->type);
        PUSH(body->kids, make_declaration(tidy, start));
        walk(function->body, redirect, (Symbol *[]){param, tidy});
    } else {
        PUSH(body->kids, for_each_record(count, given, given, set_tidily));
    }
    EACH(statement, function->body->kids)
        PUSH(body->kids, statement);
    function->body = body;
}

/* Puts a function whose operands are all numbers in front of one that takes structs as dtypes. The
 * runtime gives it views into the caller's arrays, which are called parts.
 *
 * A small struct has a part for each number, so its loop is like any other. A large one, or a block
 * of them, is one part: a block of words, which the function uses where it lies.
 *
 *     point f(point p, const model *m);
 *
 * gets
 *
 *     void f(float p_x, float p_y, const uint64_t m[40], float *out_x, float *out_y)
 *     {
 *         point p = {p_x, p_y};
 *         point out = f(p, (const model *)m);
 *         *out_x = out.x, *out_y = out.y;
 *     }
 */
#include "adapt/adapt.h"
#include "analysis/uses.h"

enum {
    WIDEST_WORD = 8,
    LONGEST_PARTED_ARRAY = 4, /* a struct with a longer one is passed as words */
};

typedef struct Parter {
    Loop *loop;
    const Loop *called;
    Diag *diag;
    uint32_t in_words; /* a bit for each operand of `called` */
    Nodes before, after;
} Parter;

/* Which are passed as words */

/* An index that is not constant would make each lane search its own copy of such an array. */
static bool has_table(const Type *type)
{
    for (int i = 0; type->kind == TY_RECORD && i < type->record->fields.count; i++)
        if (has_table(type->record->fields.items[i].type))
            return true;
    return type->kind == TY_ARRAY && (type->length > LONGEST_PARTED_ARRAY || has_table(type->base));
}

static int64_t parts_of(const Parter *p, int k)
{
    const Type *record = p->called->operands.items[k].record;

    return record && !(p->in_words >> k & 1) ? count_numbers(record) : 1;
}

static void choose_words(Parter *p)
{
    EACH(operand, p->called->operands)
        if (operand.record && (operand.shape.count > 0 || has_table(operand.record)))
            p->in_words |= (uint32_t)1 << operand_at;
    for (;;) {
        int64_t parts = 0;
        int largest = 0;
        for (int k = 0; k < p->called->operands.count; k++) {
            parts += parts_of(p, k);
            largest = parts_of(p, k) > parts_of(p, largest) ? k : largest;
        }
        if (parts <= UF_MAX_OPERANDS)
            return;
        p->in_words |= (uint32_t)1 << largest;
    }
}

/* Parts */

static Node *add_part(Parter *p, Operand part, const Type *type)
{
    part.param = p->loop->function->params.count;
    part.is_pointer = is_pointer(type);
    PUSH(p->loop->operands, part);
    return refer_to(new_parameter(p->loop->function, part.name, type));
}

static void add_number(Parter *p, Node *member, Operand part)
{
    const Type *type = unqualified(member->type);

    part.dtype = dtype_of(type);
    Node *number = part.role == UF_READS ? add_part(p, part, type)
                                         : make_pointee(add_part(p, part, pointer_to(type)));
    if (part.role & UF_READS)
        PUSH(p->before, make_assignment(copy_tree(member), copy_tree(number)));
    if (part.role & UF_WRITES)
        PUSH(p->after, make_assignment(number, convert(member, type)));
}

static void add_numbers(Parter *p, Node *object, Operand part)
{
    const Type *type = object->type;
    Operand inner = part;

    for (int64_t i = 0; type->kind == TY_ARRAY && i < type->length; i++) {
        inner.name = format("%s_%d", part.name, (int)i);
        inner.offset = part.offset + i * type->base->size;
        add_numbers(p,
                    make_node(N_INDEX, type->base, object->loc,
                              convert(copy_tree(object), decayed(type)),
                              make_number(&long_type, i, object->loc)),
                    inner);
    }
    for (int i = 0; type->kind == TY_RECORD && i < type->record->fields.count; i++) {
        const Field *field = &type->record->fields.items[i];
        inner.name = format("%s_%s", part.name, field->name);
        inner.offset = part.offset + field->offset;
        if (!is_padding(*field))
            add_numbers(p, make_member(copy_tree(object), field), inner);
    }
    if (!is_aggregate(type))
        add_number(p, object, part);
}

static int fixed_dimension(Loop *loop, int64_t length)
{
    if (!loop->signature) {
        loop->signature = NEW(Signature);
        loop->signature->text = "";
    }
    EACH(dimension, loop->signature->dimensions)
        if (dimension.fixed == length)
            return dimension_at;
    PUSH(loop->signature->dimensions,
         {.name = format("%d", (int)length), .fixed = length, .most = INT64_MAX});
    return loop->signature->dimensions.count - 1;
}

/* The runtime aligns a block for its dtype, so a word is as wide as the struct's alignment. */
static Node *add_words(Parter *p, Operand whole, Operand part)
{
    int alignment = whole.record->record->alignment;
    const Type *word = integer_type(alignment < WIDEST_WORD ? alignment : WIDEST_WORD, true);
    Loc loc = p->called->annotation->loc;

    part.dtype = dtype_of(word);
    part.words = whole.record->size / word->size;
    memset(&part.shape, 0, sizeof part.shape);
    EACH(dimension, whole.shape)
        PUSH(part.shape, dimension);
    PUSH(part.shape, fixed_dimension(p->loop, part.words));
    if (alignment > WIDEST_WORD)
        diag_error(p->diag, loc,
                   "'%s' is aligned to %d bytes; the limit for a large struct, or a block of "
                   "structs, is %d",
                   whole.name, alignment, WIDEST_WORD);
    else if (part.shape.count > UF_MAX_CORE_DIMS ||
             p->loop->signature->dimensions.count > UF_MAX_SIZES)
        diag_error(p->diag, loc,
                   "the struct '%s' takes a core dimension of its own, which is one too many",
                   whole.name);
    return add_part(p, part, pointer_to(qualified(word, part.role == UF_READS, false)));
}

/* Gives the argument for operand k, or for the result where it goes. */
static Node *pass_record(Parter *p, int k, const Type *declared)
{
    Operand whole = p->called->operands.items[k];
    Operand part = {.name = whole.name, .role = whole.role, .whole = k};
    Loc loc = p->called->function->loc;

    if (p->in_words >> k & 1) {
        Node *words = add_words(p, whole, part);
        return whole.is_pointer ? convert(words, declared)
                                : make_pointee(convert(words, pointer_to(declared)));
    }
    Symbol *local = make_local(whole.name, whole.record, loc);
    PUSH(p->before, make_declaration(local, make_zero_initialiser(local->type, loc)));
    add_numbers(p, refer_to(local), part);
    return whole.is_pointer ? convert(make_address(refer_to(local)), declared) : refer_to(local);
}

/* NULL for a result that is a number. */
static Node *pass_operand(Parter *p, int k)
{
    const Type *function = p->called->function->type;
    Operand operand = p->called->operands.items[k];
    const Type *declared =
        unqualified(operand.param < 0 ? function->base : function->params.items[operand.param]);

    operand.whole = k;
    if (operand.record)
        return pass_record(p, k, declared);
    if (operand.param >= 0)
        return add_part(p, operand, declared);
    PUSH(p->loop->operands, operand);
    return NULL;
}

/* The function */

/* Sets *result to where a struct that is returned goes. */
static Nodes pass_all(Parter *p, Node **result)
{
    const Type *type = p->called->function->type;
    int count = type->params.count;
    Nodes arguments = {NEW_ARRAY(Node *, count + 1), count, count + 1};

    EACH(operand, p->called->operands) {
        Node *passed = pass_operand(p, operand_at);
        *(operand.param < 0 ? result : &arguments.items[operand.param]) = passed;
        if (operand_at < p->called->nin)
            p->loop->nin = p->loop->operands.count;
    }
    EACH(size, p->called->sizes) {
        PUSH(p->loop->sizes, {size.name, p->loop->function->params.count, size.dimension});
        arguments.items[size.param] =
            refer_to(new_parameter(p->loop->function, size.name, type->params.items[size.param]));
    }
    return arguments;
}

static void make_body(Parter *p)
{
    Symbol *inner = p->called->function, *function = p->loop->function;
    Symbol *value = make_local("result", unqualified(inner->type->base), inner->loc);
    Node *result = NULL, *call = make_call(inner, pass_all(p, &result), inner->loc);
    bool has_value = !result && value->type->kind != TY_VOID;

    function->body = make_leaf(N_BLOCK, NULL, inner->loc);
    function->body->kids = p->before;
    PUSH(function->body->kids, result      ? make_assignment(result, call)
                               : has_value ? make_declaration(value, call)
                                           : call);
    EACH(statement, p->after)
        PUSH(function->body->kids, statement);
    if (has_value)
        PUSH(function->body->kids, make_node(N_RETURN, NULL, inner->loc, refer_to(value)));
    function->binding = inner->binding;
    retype(function, has_value ? value->type : &void_type);
}

static void take_apart(Loop *loop, Diag *diag)
{
    Loop *called = NEW(Loop);
    Parter p = {.loop = loop, .called = called, .diag = diag};

    *called = *loop;
    loop->called = called;
    loop->function = function_like(called->function, called->function->name);
    memset(&loop->operands, 0, sizeof loop->operands);
    memset(&loop->sizes, 0, sizeof loop->sizes);
    if (called->signature) {
        loop->signature = NEW(Signature);
        loop->signature->text = called->signature->text;
        EACH(dimension, called->signature->dimensions)
            PUSH(loop->signature->dimensions, dimension);
    }
    choose_words(&p);
    make_body(&p);
}

void take_records_apart(Program *program, Diag *diag)
{
    EACH(loop, program->loops) {
        int errors = diag->errors;

        if (!takes_records(loop))
            continue;
        take_apart(loop, diag);
        blame(loop, diag, errors);
        PUSH(program->symbols, loop->function);
    }
    if (program->records.count > 0)
        analyse_uses(program);
}

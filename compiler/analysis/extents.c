/* How far a function of the C library reaches through a pointer that it is given. Its prototype
 * tells: the lengths follow the pointers that they are for, and a `char *` with none is a string.
 */
#include "analysis/uses.h"

enum { ENDLESS = INT32_MAX };

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* A length that is not constant is taken for two of whatever it counts. */
static int64_t length_of(const Node *length)
{
    if (length->kind == N_CAST)
        return length_of(OPERAND(length));
    if (length->kind == N_INT)
        return length->integer < 0 ? ENDLESS : least(length->integer, ENDLESS);
    if (is_binary(length, OP_MULTIPLY))
        return least(length_of(LEFT(length)) * length_of(RIGHT(length)), ENDLESS);
    return 2;
}

/* The name of the library's function that `call` calls, or NULL if it is some other. */
static const char *library_callee(const Node *call)
{
    if (call->kind == N_CALL) {
        const Symbol *callee = callee_of(call);
        bool is_library = callee && !callee->is_defined && position_of(callee->loc).is_system;
        return is_library ? callee->name : NULL;
    }
    bool takes_bytes =
        starts_with(call->text, "__builtin_str") || starts_with(call->text, "__builtin_mem");
    return call->library != &other_builtin || takes_bytes ? call->text : NULL;
}

/* How many of a call's kids are not variable arguments. */
static int fixed_kids(const Node *call)
{
    if (call->kind == N_CALL)
        return 1 + callee_of(call)->type->params.count;
    return equal(call->text, "printf") ? 1 : call->kids.count;
}

int64_t library_extent(const Node *call, int i)
{
    const char *name = library_callee(call);
    const Type *item = KID(call, i)->type->base;
    bool has_length = false;

    if (!name || starts_with(name, "__builtin_va_"))
        return 0;
    bool is_text = item->is_char || starts_with(name, "wcs") || starts_with(name, "wmem");
    if (i >= fixed_kids(call))
        return is_text && strstr(name, "printf") ? ENDLESS : 0;
    if (!is_text && item->kind != TY_VOID)
        return 0;

    int64_t bytes = item->size;
    for (int next = i + 1; next < fixed_kids(call); next++) {
        if (same_type(KID(call, next)->type, &size_type)) {
            bytes = least(bytes * length_of(KID(call, next)), ENDLESS);
            has_length = true;
        }
    }
    if (has_length)
        return bytes;
    return is_text ? ENDLESS : 0;
}

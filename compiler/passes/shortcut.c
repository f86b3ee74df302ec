#include "passes/shortcut.h"

Symbol *copy_for_shortcut(const Symbol *function)
{
    Symbol *copy = NEW(Symbol);

    *copy = (Symbol){.kind = SYM_FUNCTION,
                     .name = format("%s_quick", function->name),
                     .type = function->type,
                     .loc = function->loc,
                     .body = copy_tree(function->body),
                     .is_defined = true};
    EACH(param, function->params)
        PUSH(copy->params, param);
    return copy;
}

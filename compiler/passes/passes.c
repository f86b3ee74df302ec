#include "passes/passes.h"

Symbols roots_of(const Program *program)
{
    Symbols roots = {0};

    EACH(loop, program->loops) {
        PUSH(roots, loop->function);
        if (loop->identity)
            PUSH(roots, loop->identity);
    }
    EACH(export, program->exports)
        PUSH(roots, export);
    return roots;
}

bool run_passes(Program *program, unsigned targets, Diag *diag)
{
    merge_duplicates(program);
    analyse_uses(program);
    find_operands(program, diag);
    if (diag->errors == 0)
        group_loops(program, targets, diag);
    if (diag->errors == 0)
        check_reach(program, diag);
    if (diag->errors > 0)
        return false;
    warn_of_widening(program, diag);
    share_state(program, diag);

    Symbols reached = reachable(roots_of(program));
    EACH(symbol, reached) {
        lower_arithmetic(symbol);
        if (symbol->kind == SYM_FUNCTION && symbol->body)
            lower_scopes(symbol);
    }
    EACH(loop, program->loops)
        choose_strategy(loop);
    EACH(ufunc, program->ufuncs)
        EACH(loop, ufunc->loops)
            if (loop->signature)
                specialise_gufunc(loop, ufunc->targets, diag);
    return diag->errors == 0;
}

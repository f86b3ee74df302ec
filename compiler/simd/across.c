/* Lanes across the loop shape of a gufunc: each lane runs the whole function, on blocks of its own.
 * normal/spacing.c has put the same number of all their blocks side by side, so that is one load.
 *
 *     for (i = 1; i < n; i++)          for (i = 1; i < n; i++)
 *         y[i] = y[i - 1] + x[i];  =>      store(y + i * spacing, load(y + ...) + load(x + ...));
 */
#include "simd/vectoriser.h"

Vectorised vectorise_across(VectorForms *forms, Symbol *spaced, bool math_varies)
{
    int count = spaced->params.count;
    Calling calling = {.math_varies = math_varies, .passings = NEW_ARRAY(Passing, count + 1)};

    calling.passings[count - 1].form = (Form){LINEAR, 1, 0};
    const VectorForm *form = outermost_form(forms, spaced, calling);
    return (Vectorised){.loop.function = with_shape_chosen(forms, form->function),
                        .tally = form->tally};
}

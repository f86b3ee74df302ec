#include "analysis/polynomial.h"

static int times_in(Symbols factors, const Symbol *symbol)
{
    int count = 0;

    EACH(factor, factors)
        count += factor == symbol;
    return count;
}

static bool same_factors(Symbols a, Symbols b)
{
    EACH(factor, a)
        if (times_in(a, factor) != times_in(b, factor))
            return false;
    return a.count == b.count;
}

static int64_t wrapped_product(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static Polynomial with_term(Polynomial sum, Term term)
{
    Polynomial result = {0};

    EACH(other, sum) {
        if (same_factors(other.factors, term.factors))
            term.coefficient = (int64_t)((uint64_t)term.coefficient + (uint64_t)other.coefficient);
        else
            PUSH(result, other);
    }
    if (term.coefficient != 0)
        PUSH(result, term);
    return result;
}

Polynomial constant_polynomial(int64_t value)
{
    return with_term((Polynomial){0}, (Term){.coefficient = value});
}

Polynomial variable_polynomial(Symbol *variable)
{
    Term term = {.coefficient = 1};

    PUSH(term.factors, variable);
    return with_term((Polynomial){0}, term);
}

Polynomial plus_times(Polynomial a, Polynomial b, int64_t factor)
{
    EACH(term, b)
        a = with_term(a, (Term){wrapped_product(term.coefficient, factor), term.factors});
    return a;
}

Polynomial difference(Polynomial a, Polynomial b)
{
    return plus_times(a, b, -1);
}

Polynomial product(Polynomial a, Polynomial b)
{
    Polynomial result = {0};

    EACH(left, a) {
        EACH(right, b) {
            Term term = {.coefficient = wrapped_product(left.coefficient, right.coefficient)};
            EACH(factor, left.factors)
                PUSH(term.factors, factor);
            EACH(factor, right.factors)
                PUSH(term.factors, factor);
            result = with_term(result, term);
        }
    }
    return result;
}

bool same_polynomial(Polynomial a, Polynomial b)
{
    return difference(a, b).count == 0;
}

Polynomial coefficient_of(Polynomial sum, const Symbol *variable)
{
    Polynomial result = {0};

    EACH(term, sum) {
        Term rest = {.coefficient = term.coefficient};
        bool found = false;
        EACH(factor, term.factors) {
            if (factor != variable || found)
                PUSH(rest.factors, factor);
            found |= factor == variable;
        }
        result = found ? with_term(result, rest) : result;
    }
    return result;
}

/* The names of ufuncs and operands, as Python has them. */
#include "emit/python.h"

static const char KEYWORDS[] =
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield";

static const char CALL_KEYWORDS[] =
    "out where dtype casting order subok axes axis keepdims target threads stream device";

/* pandas answers these with its own operators and reductions. */
static const char PANDAS_NAMES[] =
    "abs absolute add bitwise_and bitwise_or bitwise_xor divide divmod eq equal floor_divide "
    "floordiv ge greater greater_equal gt le less less_equal lt matmul maximum minimum mod mul "
    "multiply ne neg negative not_equal pos positive pow power remainder sub subtract true_divide "
    "truediv xor";

/* CuPy looks a name up in cupy and in cupyx.scipy.special. These are their elementwise functions,
 * less some rare special ones. */
static const char CUPY_NAMES[] =
    "abs absolute acos acosh add angle arccos arccosh arcsin arcsinh arctan arctan2 arctanh asin "
    "asinh atan atan2 atanh beta betainc betaln binom bitwise_and bitwise_not bitwise_or "
    "bitwise_xor boxcox cbrt ceil clip conj conjugate copysign cos cosh deg2rad degrees digamma "
    "divide divmod entr equal erf erfc erfcinv erfcx erfinv exp exp10 exp2 expit expm1 exprel fabs "
    "fix float_power floor floor_divide fmax fmin fmod frexp gamma gammainc gammaln gcd greater "
    "greater_equal heaviside huber hypot i0 i1 imag invert isfinite isinf isnan j0 j1 k0 k1 kl_div "
    "lambertw lcm ldexp left_shift less less_equal log log10 log1p log2 logaddexp logaddexp2 "
    "loggamma logical_and logical_not logical_or logical_xor logit matmul maximum minimum mod modf "
    "multiply ndtr ndtri negative nextafter not_equal positive pow power psi rad2deg radians real "
    "reciprocal rel_entr remainder right_shift rint round sign signbit sin sinc sinh sqrt square "
    "subtract tan tanh true_divide trunc xlogy y0 y1 zeta";

bool is_python_keyword(const char *name)
{
    return is_one_of(name, KEYWORDS);
}

/* C compilers allow $ in a name. */
static const char *without_dollars(const char *name)
{
    char *copy = (char *)format("%s", name);

    for (char *dollar = copy; (dollar = strchr(dollar, '$'));)
        *dollar = '_';
    return copy;
}

const char *python_ufunc_name(const Ufunc *ufunc)
{
    return format("%s%s", without_dollars(ufunc->name), is_python_keyword(ufunc->name) ? "_" : "");
}

/* The keyword for one of `originals`. A name that changes must not become another of those. */
static const char *keyword_for(const char *original, Strings originals, Strings taken)
{
    const char *name = without_dollars(original);

    while (is_python_keyword(name) || is_one_of(name, CALL_KEYWORDS) || has_string(taken, name) ||
           (!equal(name, original) && has_string(originals, name)))
        name = format("%s_", name);
    return name;
}

Strings python_operand_names(const Ufunc *ufunc)
{
    const Loop *loop = ufunc->loops.items[0];
    bool has_one_output = loop->operands.count == loop->nin + 1;
    Strings own = {0}, names = {0};

    EACH(operand, loop->operands)
        if (operand.param >= 0)
            PUSH(own, operand.name);
    EACH(operand, loop->operands)
        PUSH(names,
             operand.param < 0 && has_one_output ? "out" : keyword_for(operand.name, own, names));
    return names;
}

Strings free_sizes(const Ufunc *ufunc)
{
    const Loop *loop = ufunc->loops.items[0];
    uint32_t in_inputs = 0;
    Strings sizes = {0};

    if (!loop->signature)
        return sizes;
    for (int k = 0; k < loop->nin; k++)
        EACH(dimension, loop->operands.items[k].shape)
            in_inputs |= (uint32_t)1 << dimension;
    EACH(dimension, loop->signature->dimensions)
        if (!dimension.fixed && !dimension.formula && !(in_inputs >> dimension_at & 1))
            PUSH(sizes, dimension.name);
    return sizes;
}

Strings python_size_names(const Ufunc *ufunc)
{
    Strings taken = python_operand_names(ufunc), sizes = free_sizes(ufunc), names = {0};

    EACH(size, sizes) {
        const char *name = keyword_for(size, sizes, taken);
        PUSH(taken, name);
        PUSH(names, name);
    }
    return names;
}

void check_python_names(const Program *program, Diag *diag)
{
    Strings taken = {0};

    EACH(ufunc, program->ufuncs) {
        const char *name = python_ufunc_name(ufunc);
        Loc loc = ufunc->loops.items[0]->annotation->loc;
        bool pandas = is_one_of(name, PANDAS_NAMES), cupy = is_one_of(name, CUPY_NAMES);

        if (starts_with(name, "__") && ends_with(name, "__"))
            diag_error(diag, loc,
                       "a Python module keeps the name '%s' for itself; add 'name = ...'", name);
        else if (has_string(taken, name))
            diag_error(diag, loc, "two ufuncs are '%s' in Python; add 'name = ...'", name);
        else if (pandas || cupy)
            diag_warning(diag, loc,
                         "%s would take a ufunc named '%s' for %s own, if other code passes it to "
                         "__array_ufunc__; 'name = ...' renames it",
                         !cupy    ? "pandas"
                         : pandas ? "pandas and CuPy"
                                  : "CuPy",
                         name, pandas && cupy ? "their" : "its");
        PUSH(taken, name);
    }
}

/* Types and conversions that C++ sees otherwise. */
#include "cases.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wabsolute-value"
#pragma GCC diagnostic ignored "-Wbool-operation"
#pragma GCC diagnostic ignored "-Wmultichar"
#pragma GCC diagnostic ignored "-Wsign-compare"

EXACT(sqrt_of_a_float_is_double)
{
    float single = (float)fabs(x);
    return sqrt(single);
}

EXACT(abs_truncates_a_double)
{
    return abs(x) + abs(-2.5 * n);
}

EXACT(fabs_of_an_int)
{
    return fabs(n) / 2 + floor(n) + fmax(n, 3);
}

EXACT(size_of_characters_and_tests)
{
    return (double)(sizeof 'a' + 10 * sizeof(x < n) + 100 * sizeof !x +
                    1000 * sizeof((char)n ? 'a' : 'b'));
}

enum colour { RED, GREEN, BLUE };
enum slope { DOWN = -1, LEVEL, UP };

EXACT(enum_signedness)
{
    enum colour colour = abs(n) % 3;
    enum slope slope = n % 2;
    return (double)(colour - 1) + (slope - 1) + (RED - 1 < 0);
}

EXACT(enum_steps)
{
    int sum = 0;
    for (enum colour colour = RED; colour <= BLUE; colour++)
        sum += (int)colour * n;
    enum colour flags = GREEN;
    flags |= BLUE;
    return sum + (int)flags;
}

EXACT(bool_increments)
{
    bool up = n > 0, down = n & 1, sum = x;
    up++;
    bool before = down--;
    sum += n;
    return up + 2 * down + 4 * sum + 8 * before + 16 * (bool)(n & 4) + ~up;
}

EXACT(small_integers_promote)
{
    unsigned char byte = (unsigned char)n;
    unsigned short half = (unsigned short)n;
    signed char narrow = (signed char)(n * 7);
    return ~byte + (byte << 9) - half + -narrow + (byte > narrow);
}

EXACT(compound_assignment_narrows)
{
    unsigned char byte = 200;
    short half = 3;
    int whole = n;
    byte += n;
    byte >>= 1;
    half *= x;
    whole += 0.75;
    whole /= 1.5;
    return byte + half * 1000.0 + whole * 1e6;
}

EXACT(unsigned_wins_comparisons)
{
    unsigned one = 1;
    long wide = n;
    return (n < one) + 2 * (wide < one) + 4 * (wide < 1ul) + (n / 7u) + (n < 0 ? n : one);
}

EXACT(division_truncates)
{
    int divisor = (int)x | 1;
    long long wide = n * 1000000007LL;
    wide %= divisor;
    return n / divisor + n % divisor * 100 + n / -1 + n % 8 + (double)wide;
}

EXACT(shifts_keep_the_left_type)
{
    unsigned long long count = (unsigned)n & 31;
    return (double)((unsigned)n << count) + (n >> 2) + (double)(1ull << (n & 63));
}

EXACT(extreme_constants)
{
    long long values[] = {INT_MIN, LLONG_MIN / 4096, UINT_MAX, 0x80000000, -2147483648, 017, 'ab'};
    return (double)values[abs(n) % 7] + (ULLONG_MAX - (unsigned)abs(n) > LLONG_MAX);
}

EXACT(large_unsigned_to_real)
{
    uint64_t large = UINT64_MAX - (uint64_t)abs(n) * 0x123456789abcdef;
    return (double)large - (float)large + (double)(uint64_t)(fabs(x) * 1.8e17) + (float)ULLONG_MAX;
}

EXACT(character_constants)
{
    char c = (char)(n * 5);
    return (c == '\xfb') + '\377' + '\0' + '\'' + c + L'é';
}

EXACT(float_limits)
{
    return (n & 1 ? DBL_EPSILON * x : DBL_MAX / (101 + x)) + (n == 2 ? FLT_MIN : DBL_MIN);
}

EXACT(long_double_constant_folds)
{
    return x * (double)(1.0L / 3) + (float)0.1L;
}

EXACT(subnormals_survive)
{
    float tiny = FLT_MIN / 64 * (float)x;
    return n < 0 ? DBL_MIN / 1024 * x : tiny;
}

EXACT(hexadecimal_floats)
{
    return x * 0x1.921fb54442d18p+1 + 0x1p-24f * (float)n + 1e23 * (n == 3) + 16777217.0f;
}

EXACT(signed_zeros)
{
    double zero = x * 0, sum = zero + 0;
    return n % 3 == 0 ? -zero : n % 3 == 1 ? sum : 0 - zero;
}

EXACT(truncation_gives_a_positive_zero)
{
    int sum = 0;
    sum += x / 200;
    return n < -20 ? (double)sum : n < 20 ? (double)(long)(x / 200) : (float)(int)((float)x / 200);
}

EXACT(float_arithmetic_stays_float)
{
    float a = (float)x, b = (float)n / 7;
    a += 0.1;
    return (a + b) / 3 - b;
}

EXACT(product_is_not_fused)
{
    double a = 1 + 0x1p-30 * n, b = 1 - 0x1p-30 * n;
    float c = (float)x;
    return a * b - 1 + (c * c - (float)(x * x));
}

EXACT(update_is_not_fused)
{
    double a = x, b = x;
    float c = (float)x;
    a *= 0.1;
    a -= x / 10;
    b += x * -0.9;
    c *= 3;
    return a + b + (c - (float)(x * 3));
}

/* Halving a subnormal rounds, but not inside a fused operation. */
EXACT(halving_is_not_fused)
{
    double tiny = 0x1p-1074 * (2 * n + 1), a = tiny, two = 2;
    float small = 0x1p-149f * (float)(2 * n + 1), b = small;
    a /= 2;
    b /= 2;
    return n % 3 == 0 ? a + tiny : n % 3 == 1 ? tiny / two + tiny : b + small;
}

/* The product overflows, but not inside a fused operation. */
EXACT(doubling_is_not_fused)
{
    double large = DBL_MAX / 100 * x;
    return n < 0 ? large / 0.25 - large * 3 : (large + large) - large;
}

EXACT(void_pointers_convert)
{
    double values[] = {x, n};
    void *any = values;
    double *typed = any;
    const void *fixed = typed + 1;
    return *typed + *(const double *)fixed + (any == typed) + *(double *)(any + sizeof x);
}

static double first_of(double *values)
{
    return *values;
}

EXACT(const_is_cast_away)
{
    const double fixed = x;
    char *text = "text";
    return first_of((double *)&fixed) + text[n & 3];
}

EXACT(pointers_as_integers)
{
    double values[3] = {x, n, 2};
    uintptr_t address = (uintptr_t)values + sizeof x * (n & 1);
    double *none = 0, *either = n < 0 ? values : NULL;
    bool exists = either;
    return *(double *)address + !none + exists + (either == NULL) + (either != 0);
}

/* Undefined, but old numerical libraries are full of it. */
EXACT(punning_through_a_pointer)
{
    double values[2] = {x, n};
    ((int *)&values[n & 1])[1] &= 0x7fffffff;
    return values[0] + values[1];
}

EXACT(braces_narrow)
{
    float singles[] = {x, n, 0.1};
    unsigned char bytes[] = {n, -1, n < 0};
    double tests[] = {x < n, !n, n && x};
    int whole = {x};
    return singles[abs(n) % 3] + bytes[abs(n) % 3] + whole + tests[abs(n) % 3];
}

#define KIND(value) _Generic((value), float : 1, double : 2, int : 3, char * : 4, default : 5)

EXACT(generic_selection)
{
    const float fixed = 1;
    return KIND(fixed) + 10 * KIND(x) + 100 * KIND('a') + 1000 * KIND("text") + 1e4 * KIND((char)n);
}

static double halved(double value)
{
    return value / 2;
}

static double doubled(double value)
{
    return value * 2;
}

EXACT(generic_function)
{
    return _Generic(n, int
                    : halved, default
                    : doubled)(x) +
           _Generic(x, int
                    : halved, default
                    : doubled)(n);
}

EXACT(volatile_locals)
{
    volatile double sum = x;
    volatile int count = n;
    for (int i = 0; i < 3; i++)
        sum += count++;
    sum *= 0.1;
    return sum + count;
}

EXACT(bit_builtins)
{
    unsigned bits = (unsigned)n * 2654435761u | 0x100;
    return __builtin_popcount(bits) + 64 * __builtin_clz(bits) + 4096 * __builtin_ctzll(bits) +
           1e6 * __builtin_bswap32(bits) + __builtin_bswap16((uint16_t)bits) +
           (double)__builtin_expect(n, 0);
}

EXACT(integers_of_128_bits)
{
    static const __uint128_t multiplier =
        (__uint128_t)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645;
    __uint128_t state = multiplier * (unsigned)(n + 51);
    __int128_t negative = -(__int128_t)(state >> 3);
    for (int i = 0; i < n % 4; i++)
        state += state * multiplier + 1;
    negative /= n | 1;
    return (double)(uint64_t)(state >> 75) + (double)(int)(negative % 1000) + (negative < 0);
}

/* Dividends at and beside the largest multiples, where a rounded quotient would be wrong. */
EXACT(extreme_quotients)
{
    unsigned divisor =
        (0xffffffffu >> (n & 31)) - (unsigned)(x + 100) % 2 * (n % 32 != 31 && n % 32 != -1);
    unsigned multiple = 0xffffffffu / divisor * divisor - (x > 0);
    int half = (int)(divisor / 2 | 1) * (n < 0 ? -1 : 1);
    int other = (0x7fffffff / half * half - (x > 50)) * (x < -50 ? -1 : 1);
    unsigned mixed = multiple / divisor + 3 * (multiple % divisor) + 5 * (unsigned)(other / half) +
                     7 * (unsigned)(other % half);

    return mixed + (half == -1 ? 0.5 : (-0x7fffffff - 1) / half);
}

static long floor_quotient(long a, long b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* Where n is a scalar, it is prepared once for each type that it is converted to. */
EXACT(division_by_an_operand)
{
    int whole = (int)(x * 1e7);
    if (n == 0)
        return 0;
    switch (whole & 3) {
    case 1:
        whole /= n;
        break;
    case 2:
        whole += (short)whole % n;
    }
    return (double)floor_quotient(whole * 1000L, n) + (unsigned)whole / n + (signed char)whole / n +
           (x > 0 ? (unsigned char)whole % (unsigned)n : whole / (unsigned char)(n | 1));
}

/* Side by side, as a C compiler would put them in one vector. */
__attribute__((noinline)) static void round_both(const double *from, double *to)
{
    float first = (float)from[0], second = (float)from[1];
    to[0] = first;
    to[1] = second;
}

static void (*const rounders[])(const double *, double *) = {round_both, 0};

EXACT(neighbours_are_rounded_to_float)
{
    double pair[2] = {x / 3, x / 7}, rounded[2];
    rounders[n > 1000](pair, rounded);
    return rounded[0] + rounded[1];
}

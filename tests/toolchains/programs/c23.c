/* What C23 adds. The test finds the cases by their text, so each is there for any compiler, and is
 * empty where that lacks the feature. */
#include "../../language/programs/cases.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#ifdef __x86_64__
#include <immintrin.h> /* gcc's is more than an older libclang can read */
#endif

#define IS_C2X (__STDC_VERSION__ > 201710L)
#define HAS_KEYWORDS (IS_C2X && (__GNUC__ >= 13 || __clang_major__ >= 19))

/* clang-format off */

static bool is_odd(int n)
{
    return n & 1 ? true : false;
}

EXACT(truth_values)
{
    bool both[] = {true, false, x};
    return is_odd(n) + 2 * both[n & 1] + 4 * both[2] + 8 * sizeof true +
           _Generic(true, bool: 100, default: 200);
}

EXACT(separators_and_attributes)
{
#if IS_C2X
    [[maybe_unused]] int unused = 0b1010'1010;
    switch (n & 3) {
    case 0:
        x += 1'000.000'5;
        [[fallthrough]];
    case 1:
        x += 0xff'ff + (double)1'0.2'5L + '1';
    }
#endif
    return x;
}

#if HAS_KEYWORDS
constexpr int WIDTH = 3;
constexpr double HALF = 0.5;
static_assert(sizeof(int) == 4);

enum small : unsigned char { LAST = 255 };

[[nodiscard]] static double first_or(const double *values, double otherwise, int)
{
    return values != nullptr ? *values : otherwise;
}
#endif

EXACT(keywords)
{
#if HAS_KEYWORDS
    alignas(32) double aligned[4] = {x};
    static_assert(alignof(double) == 8, "eight");
    typeof(n) copy = n;
    x = aligned[0] + (uintptr_t)aligned % 32 + alignof(long) + copy + sizeof(enum small) + LAST;
#endif
    return x;
}

EXACT(null_pointers)
{
#if HAS_KEYWORDS
    static const double *const none = nullptr;
    nullptr_t null = nullptr;
    x = first_or(n > 0 ? &x : nullptr, 7, 0) + first_or(null, 20, 0) + !none + (bool)nullptr;
#endif
    return x;
}

EXACT(empty_initialisers)
{
#if HAS_KEYWORDS
    struct { double a; int b[3]; } record = {};
    double row[4] = {};
    row[n & 3] = x;
    x = record.a + record.b[2] + row[1];
#endif
    return x;
}

EXACT(inferred_types)
{
#if HAS_KEYWORDS
    auto quarter = x / 4;
    const auto single = 0.1f;
    auto int old = n;
    x = quarter + single + sizeof single + old;
#endif
    return x;
}

EXACT(named_constants)
{
#if HAS_KEYWORDS
    constexpr int step = WIDTH + 1;
    static const double table[WIDTH] = {HALF, step, WIDTH * HALF};
    double row[step] = {1, 2, 3, x};
    switch (n & 7) {
    case step:
        return sizeof row;
    case WIDTH:
        return row[3];
    }
    x += table[(n & 7) % WIDTH];
#endif
    return x;
}

EXACT(what_only_a_new_libclang_reads)
{
#if HAS_KEYWORDS && defined NEW_LIBCLANG
    const int fixed = n;
    typeof_unqual(fixed) changing = {};
    if (n > 0)
        goto skip;
    changing += u8'a';
skip:
    int kind = _Generic(nullptr, nullptr_t: 1, void *: 2);
    x += changing + kind;
#endif
    return x;
}

EXACT(embedded_bytes)
{
#if HAS_KEYWORDS && defined __has_embed
    static const unsigned char bytes[] = {
#embed "c23.c" limit(1001)
    };
    x = sizeof bytes;
    for (int i = n + 50; i < 1001; i += 10)
        x = x / 2 + bytes[i];
#endif
    return x;
}

static double sum_of(int count, ...)
{
    va_list list;
    double sum = 0;

#if HAS_KEYWORDS
    va_start(list);
#else
    va_start(list, count);
#endif
    while (count-- > 0)
        sum += va_arg(list, double);
    va_end(list);
    return sum;
}

HOST(a_list_without_its_last_name)
{
    return sum_of(n & 3, x, 2.0, 3.0);
}

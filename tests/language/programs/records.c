/* Structs, unions, bit-fields and their initialisers. */
#include "cases.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>

#pragma GCC diagnostic ignored "-Winitializer-overrides"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Woverride-init"

typedef struct {
    double x, y, z;
} point;

EXACT(designators_out_of_order)
{
    point p = {.z = x, .x = n};
    return p.x + 2 * p.y + 3 * p.z;
}

EXACT(array_designators)
{
    int values[] = {[5] = n, 7, [1] = 3, 4, [5] = 9 + n, [8 ... 10] = 2};
    return values[abs(n) % 11] + (double)sizeof values;
}

EXACT(nested_designators)
{
    struct {
        point corners[2];
        int count;
    } shape = {.corners[1].y = x, 5, n, .corners[0] = {1, 2}, .corners[0].z = 8};
    return shape.corners[n & 1].y + shape.corners[n & 1].z + shape.count;
}

EXACT(braces_left_out)
{
    point p = {1, 2, x}, points[] = {x, 2, 3, p, n};
    int grid[2][3] = {1, 2, 3, n};
    return points[abs(n) % 3].x + points[1].z + grid[1][n & 1];
}

EXACT(string_fills_its_array)
{
    char exact[3] = "abc", roomy[6] = {"a\0b"}, rows[][2] = {"pq", "r"};
    unsigned char bytes[] = "\xff\200?"
                            "?/";
    return exact[abs(n) % 3] + roomy[abs(n) % 6] + rows[n & 1][1] + bytes[abs(n) % 6];
}

EXACT(escapes_in_strings)
{
    static const char *const texts[] = {"\a\b\f\n\r\t\v\\\"'",
                                        "\x01"
                                        "2\0013é\u00fc\e..",
                                        u8"naïve....."};
    return texts[abs(n) % 3][(int)fabs(x) % 10];
}

EXACT(wide_strings)
{
    const wchar_t *wide = L"aé\x1234\U0001F600"
                          "b\0\377";
    char16_t pairs[] = u"é\U0001F600\xffff";
    static const char32_t points[8] = U"\U0010FFFF\"z1";
    return wide[abs(n) % 8] + pairs[abs(n) % 5] * 3.0 + points[abs(n) % 8] * 7.0 +
           (double)sizeof L"ab";
}

EXACT(union_punning)
{
    union {
        double real;
        uint64_t bits;
        uint8_t bytes[8];
    } pun = {x};
    pun.bits ^= (uint64_t)(n & 1) << 63;
    return pun.real + pun.bytes[n & 7];
}

union number {
    char small;
    float single;
    struct {
        short low, high;
    };
};

EXACT(union_designators)
{
    static const union number fixed[] = {{.single = 1.5f}, {7}, {.high = 3}};
    union number later = {.small = 1, .single = (float)x}, halves = {.high = (short)n, .low = 2};
    return later.single + halves.high * halves.low + fixed[0].single + fixed[1].small +
           fixed[2].high;
}

EXACT(anonymous_members)
{
    struct {
        int kind;
        union {
            struct {
                float re, im;
            };
            float parts[2];
        };
    } z = {.im = (float)x, .kind = n};
    z.re += 2;
    return z.parts[n & 1] + (float)z.kind;
}

struct flags {
    unsigned low : 3;
    int negative : 4;
    unsigned : 2;
    bool set : 1;
    unsigned : 0;
    enum { OFF, ON, AUTOMATIC } mode : 2;
    unsigned whole : 32;
};

EXACT(bit_fields_wrap)
{
    struct flags f = {n, n, n, AUTOMATIC, n};
    f.low += 5;
    f.negative--;
    int stored = (f.low = f.low * 3);
    return f.low + 10 * f.negative + 100 * f.set + 1000 * f.mode + 1e4 * stored + f.whole;
}

EXACT(bit_fields_promote_to_int)
{
    struct flags f = {.low = n & 7, .whole = 1};
    int below = f.low - 8 < 0;
    f.low /= n | 1;
    int negated = -f.low;
    return below + 2 * (f.whole - 8 > 0) + negated + (double)sizeof f + (++f.low - 9) / 2;
}

EXACT(bit_field_layout)
{
    union {
        struct {
            uint64_t fraction : 52, exponent : 11, sign : 1;
        };
        double real;
    } parts = {.real = x};
    parts.sign ^= 1;
    return parts.real + (parts.exponent - 1023) + (double)parts.fraction;
}

#pragma pack(push, 2)
struct snug {
    char tag;
    double value;
};
#pragma pack(pop)

struct __attribute__((packed)) tight {
    char tag;
    int count;
    unsigned bits : 12;
    double value;
};

EXACT(packed_structs)
{
    struct snug snug[2] = {{1, x}, {2, n}};
    struct tight tight[2] = {{1, n, 5, x}, {2, 3, 4000, 4}};
    unsigned char bytes[sizeof tight];
    tight[n & 1].value *= 3;
    memcpy(bytes, tight, sizeof bytes);
    return snug[n & 1].value + tight[n & 1].value + tight[0].count + bytes[sizeof *tight] +
           (double)(sizeof snug + offsetof(struct tight, value));
}

EXACT(over_aligned_members)
{
    struct {
        char tag;
        _Alignas(16) float value;
    } records[2] = {{1, (float)x}, {2, (float)n}};
    return *(float *)((char *)records + 16 + 32 * (n & 1));
}

static point swapped(point p)
{
    p = (point){p.y, p.x, p.z + 1};
    return p;
}

EXACT(structs_by_value)
{
    point p = {x, n, 0}, q, r;
    r = q = swapped(p);
    return (n < 0 ? p : q).x + swapped(r).z + p.z;
}

struct triple {
    double parts[3];
};

static struct triple triple_of(double a)
{
    return (struct triple){{a, 2 * a, 3 * a}};
}

EXACT(array_in_a_returned_struct)
{
    return triple_of(x).parts[abs(n) % 3];
}

static double sum_three(const double *values)
{
    return values[0] + values[1] + values[2];
}

EXACT(compound_literals_last)
{
    double *values = (double[]){x, n, 1};
    point *p = &(point){.y = x};
    int *single = &(int){n};
    values[2] += p->y + ++*single;
    return sum_three(values) + sum_three((const double[3]){x}) + (point){1, 2, x}.z +
           (int[]){4, 5}[n & 1];
}

EXACT(compound_literal_in_a_loop)
{
    double sum = 0;
    for (int i = 0; i < (n & 3); i++) {
        int *pair = (int[2]){i};
        sum += ++pair[1] + pair[0] * x;
    }
    return sum;
}

struct series {
    int count;
    double terms[];
};

EXACT(flexible_array_member)
{
    union {
        struct series series;
        double room[4];
    } store;
    struct series *series = &store.series;
    for (series->count = 0; series->count < 3; series->count++)
        series->terms[series->count] = x * series->count;
    return series->terms[abs(n) % 3] + (double)sizeof *series;
}

struct link {
    const struct link *next;
    double value;
};

EXACT(list_on_the_stack)
{
    struct link last = {NULL, x}, first = {&last, n}, ring = {&ring, 2};
    double sum = ring.next->next->value;
    for (const struct link *link = &first; link; link = link->next)
        sum = sum * 2 + link->value;
    return sum;
}

EXACT(container_of_a_member)
{
    point p = {x, n, 3};
    double *member = &p.z;
    return ((point *)((char *)member - offsetof(point, z)))->y;
}

struct nothing {
};

EXACT(empty_struct)
{
    struct {
        int before;
        struct nothing nothing;
        int after;
    } record = {1, {}, n};
    int words[2];
    memcpy(words, &record, sizeof words);
    return words[1] + (double)sizeof record;
}

EXACT(volatile_struct)
{
    volatile point kept = {x, n, 1};
    point copy = kept;
    copy.z += 2;
    kept = copy;
    return swapped(kept).x + kept.z;
}

EXACT(packed_bit_fields)
{
    union {
        struct __attribute__((packed)) {
            int flag : 1;
            unsigned wide : 30;
            long long across : 31;
            char last : 2;
        } fields;
        uint64_t bits;
    } pun = {.bits = 0};
    pun.fields.flag = n;
    pun.fields.wide = (unsigned)n * 77777;
    pun.fields.across = -n;
    pun.fields.last = (char)n;
    return (double)(pun.bits >> 12) + pun.fields.flag + pun.fields.across + pun.fields.last;
}

EXACT(union_in_a_partial_initialiser)
{
    for (int i = 0; i < 3; i++) {
        struct {
            int first;
            union number number;
            point rest[2];
        } record = {.number.high = (short)n, .rest[1].y = i};
        x += record.first++ + record.number.low++ + record.number.high + record.rest[1].y +
             record.rest[0].z++;
    }
    return x;
}

EXACT(bit_field_cast_to_its_own_type)
{
    struct {
        unsigned narrow : 6;
        unsigned long wide : 6;
    } s = {(unsigned)n & 63, (unsigned)n & 31};
    double sum = (double)-(unsigned)s.narrow + (double)((unsigned long)s.wide << 40);

    sum += (double)-(unsigned)(s.narrow += 1);
    return sum + (double)-(unsigned)s.narrow++;
}

EXACT(unsigned_half_of_a_signed_integer)
{
    union {
        int whole;
        unsigned short halves[2];
    } u = {3 * n};
    return 5U * u.halves[1] + (unsigned)u.whole;
}

typedef struct {
    point points[8];
} trail;

/* Some versions of gcc take a function to write nothing if it only copies within one object. */
static void shuffle(trail *t, unsigned key)
{
    for (int i = 0; i < 12; i++) {
        key = key * 2654435761U + 12345;
        t->points[key >> 29] = t->points[key >> 8 & 7];
    }
}

EXACT(helper_that_only_moves_structs)
{
    trail t = {{{x}, {1}, {2}, {3}, {4}, {5}, {6}, {7}}};

    shuffle(&t, (unsigned)n);
    return t.points[0].x + 8 * t.points[7].x;
}

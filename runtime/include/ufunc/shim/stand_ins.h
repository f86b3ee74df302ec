/* Functions of the C library that call back into the user's code, which a GPU's library cannot do.
 * ufuncc reads this file as it is, with no preprocessor, and treats it like the user's sources. */

typedef __typeof__(sizeof 0) uf_size;
typedef int uf_comparison(const void *, const void *);

static void *uf_bsearch(const void *key, const void *base, uf_size count, uf_size size,
                        uf_comparison *compare)
{
    uf_size low = 0, high = count;

    while (low < high) {
        uf_size middle = low + (high - low) / 2;
        char *item = (char *)base + middle * size;
        int order = compare(key, item);
        if (order == 0)
            return item;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return 0;
}

static void uf_reverse_bytes(char *start, char *end)
{
    for (; end - start > 1; start++) {
        char byte = *start;
        *start = *--end;
        *end = byte;
    }
}

/* Exchanges the bytes before `middle` with those from there on. */
static void uf_rotate_bytes(char *start, char *middle, char *end)
{
    uf_reverse_bytes(start, middle);
    uf_reverse_bytes(middle, end);
    uf_reverse_bytes(start, end);
}

/* Merges two sorted runs that lie end to end, in place. A binary search finds how many items of the
 * second belong in the first. Those change places with as many, and each side is then merged. */
static void uf_merge(char *base, uf_size first, uf_size second, uf_size size,
                     uf_comparison *compare)
{
    while (first > 0 && second > 0) {
        uf_size half = (first + second) / 2;
        uf_size low = half > first ? half - first : 0, high = half < second ? half : second;
        char *middle = base + first * size;

        /* The lower half of the result has `low` items of the second run. */
        while (low < high) {
            uf_size taken = low + (high - low) / 2;
            if (compare(base + (half - taken - 1) * size, middle + taken * size) > 0)
                low = taken + 1;
            else
                high = taken;
        }
        uf_rotate_bytes(base + (half - low) * size, middle, middle + low * size);
        uf_merge(base, half - low, low, size, compare);
        base += half * size;
        first -= half - low;
        second -= low;
    }
}

/* It keeps equal items in their order, as glibc's does, and needs no memory. */
static void uf_qsort(void *base, uf_size count, uf_size size, uf_comparison *compare)
{
    uf_size run, start;

    for (run = 1; run < count; run *= 2) {
        for (start = 0; start + run < count; start += 2 * run) {
            uf_size rest = count - start - run;
            uf_merge((char *)base + start * size, run, rest < run ? rest : run, size, compare);
        }
    }
}

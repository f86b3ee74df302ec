#include "../row.isph"

static inline uint64 rotate_left(uint64 x, uniform int places)
{
    return x << places | x >> (64 - places);
}

static inline uint64 absorb(uint64 hash, uint64 word)
{
    hash = rotate_left(hash ^ word * 0xa3b195354a39b70dull, 29) * 0x9e3779b97f4a7c15ull;
    return hash ^ hash >> 32;
}

/* The result is negative if there are no buckets. */
static inline int hash_bucket(uint64 owner, uint64 key, int buckets)
{
    uint64 state = absorb(absorb(16, owner), key);
    int bucket = -1;
    double next = 0.0d;

    while (next < buckets) {
        bucket = (int)next;
        state = state * 6364136223846793005ull + 1;
        next = (bucket + 1.0d) * 2147483648.0d / ((int)(state >> 33) + 1.0d);
    }
    return bucket;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        I32(3) = hash_bucket(U64(0), U64(1), I32(2));
    }
}

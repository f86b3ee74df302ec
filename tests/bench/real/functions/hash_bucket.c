/* Products and rotations of 64 bits, and then jump consistent hashing. */
#include "../row.h"

static uint64_t rotate_left(uint64_t x, int places)
{
    return x << places | x >> (64 - places);
}

static uint64_t absorb(uint64_t hash, uint64_t word)
{
    hash = rotate_left(hash ^ word * 0xa3b195354a39b70dull, 29) * 0x9e3779b97f4a7c15ull;
    return hash ^ hash >> 32;
}

/* The result is negative if there are no buckets. */
UF_VECTORIZE()
int hash_bucket(uint64_t owner, uint64_t key, int buckets)
{
    uint64_t state = absorb(absorb(16, owner), key);
    int bucket = -1;
    double next = 0.0;

    while (next < buckets) {
        bucket = (int)next;
        state = state * 6364136223846793005ull + 1;
        next = (bucket + 1.0) * 2147483648.0 / ((int)(state >> 33) + 1.0);
    }
    return bucket;
}

ROW(SECOND_GROUP, I32(3) = hash_bucket(U64(0), U64(1), I32(2)), {0, 1e6}, {0, 9e15}, {1, 1000});

#include "../row.isph"

#define LEVELS 48

struct Decoder {
    int16 sample;
    int8 level;
};

static const uniform int16 STEP[LEVELS] = {
    8,    10,   11,   13,   16,   19,    23,    27,    32,    38,    46,    54,
    65,   77,   91,   109,  129,  154,   183,   218,   259,   309,   367,   437,
    520,  619,  737,  877,  1043, 1242,  1477,  1758,  2092,  2490,  2963,  3526,
    4195, 4993, 5941, 7070, 8413, 10012, 11914, 14178, 16872, 20077, 23892, 28431};

static const uniform int8 ADAPT[8] = {-1, -1, -1, -1, 1, 2, 3, 4};

static inline int limit(int x, uniform int low, uniform int high)
{
    return clamp(x, low, high);
}

static inline void decode(Decoder &decoder, int code)
{
    int size = code & 7;
    int change = ((2 * size + 1) * STEP[decoder.level]) >> 3;

    if (code & 8)
        change = -change;
    /* On a target with 16-bit masks, a bare -32768 comes out wrong. */
    decoder.sample = (int16)limit(decoder.sample + change, -(uniform int)32768, 32767);
    decoder.level = (int8)limit(decoder.level + (int)ADAPT[size], 0, LEVELS - 1);
}

/* The result is the last sample. */
static inline int adpcm_word(uint32 codes, int sample, int level, int &new_level)
{
    Decoder decoder = {(int16)sample, (int8)limit(level, 0, LEVELS - 1)};

    for (uniform int k = 0; k < 8; k++)
        decode(decoder, (int)(codes >> (4 * k) & 15));
    new_level = decoder.level;
    return decoder.sample;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        int level;
        I32(3) = adpcm_word(U32(0), I32(1), I32(2), level);
        I32(4) = level;
    }
}

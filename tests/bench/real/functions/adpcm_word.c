/* Tables of narrow integers, and saturation: eight codes of adaptive differential audio. */
#include "../row.h"

#define LEVELS 48

typedef struct Decoder {
    int16_t sample;
    int8_t level;
} Decoder;

static const int16_t STEP[LEVELS] = {
    8,    10,   11,   13,   16,   19,    23,    27,    32,    38,    46,    54,
    65,   77,   91,   109,  129,  154,   183,   218,   259,   309,   367,   437,
    520,  619,  737,  877,  1043, 1242,  1477,  1758,  2092,  2490,  2963,  3526,
    4195, 4993, 5941, 7070, 8413, 10012, 11914, 14178, 16872, 20077, 23892, 28431};

static const int8_t ADAPT[8] = {-1, -1, -1, -1, 1, 2, 3, 4};

static int limit(int x, int low, int high)
{
    return x < low ? low : x > high ? high : x;
}

static void decode(Decoder *decoder, int code)
{
    int size = code & 7;
    int change = ((2 * size + 1) * STEP[decoder->level]) >> 3;

    if (code & 8)
        change = -change;
    decoder->sample = (int16_t)limit(decoder->sample + change, -32768, 32767);
    decoder->level = (int8_t)limit(decoder->level + (int)ADAPT[size], 0, LEVELS - 1);
}

/* The result is the last sample. */
UF_VECTORIZE()
int adpcm_word(uint32_t codes, int sample, int level, int *new_level)
{
    Decoder decoder = {(int16_t)sample, (int8_t)limit(level, 0, LEVELS - 1)};

    for (int k = 0; k < 8; k++)
        decode(&decoder, (int)(codes >> (4 * k) & 15));
    *new_level = (int)decoder.level;
    return decoder.sample;
}

ROW(SECOND_GROUP, I32(3) = adpcm_word(U32(0), I32(1), I32(2), &I32(4)), {0, 4294967295.0},
    {-20000, 20000}, {0, 40});

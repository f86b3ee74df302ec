#include "../row.isph"

struct Rgb {
    float r, g, b;
};

struct Hsv {
    float hue, saturation, value;
};

static inline Rgb rgb(float r, float g, float b)
{
    Rgb colour = {r, g, b};

    return colour;
}

/* The hue is in sixths of a turn. */
static inline Hsv to_hsv(Rgb c)
{
    float most = max(c.r, max(c.g, c.b));
    float spread = most - min(c.r, min(c.g, c.b));
    Hsv hsv = {0.0f, 0.0f, most};

    if (spread == 0.0f)
        return hsv;
    hsv.saturation = spread / most;
    if (most == c.r)
        hsv.hue = (c.g - c.b) / spread;
    else if (most == c.g)
        hsv.hue = 2.0f + (c.b - c.r) / spread;
    else
        hsv.hue = 4.0f + (c.r - c.g) / spread;
    return hsv;
}

static inline Rgb to_rgb(Hsv c)
{
    float hue = c.hue - 6.0f * floor(c.hue / 6.0f);
    int sector = (int)hue;
    float chroma = c.value * c.saturation;
    float part = chroma * (hue - (float)sector);
    float least = c.value - chroma;
    float rising = least + part, falling = c.value - part;

    switch (sector) {
    case 1:
        return rgb(falling, c.value, least);
    case 2:
        return rgb(least, c.value, rising);
    case 3:
        return rgb(least, falling, c.value);
    case 4:
        return rgb(rising, least, c.value);
    case 5:
        return rgb(c.value, least, falling);
    default:
        return rgb(c.value, rising, least);
    }
}

static inline void shift_hue(float r, float g, float b, float degrees, float &new_r, float &new_g,
                             float &new_b)
{
    Hsv hsv = to_hsv(rgb(r, g, b));

    hsv.hue += degrees / 60.0f;
    Rgb colour = to_rgb(hsv);
    new_r = colour.r;
    new_g = colour.g;
    new_b = colour.b;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        float r, g, b;
        shift_hue(F32(0), F32(1), F32(2), F32(3), r, g, b);
        F32(4) = r;
        F32(5) = g;
        F32(6) = b;
    }
}

#include "../row.isph"

#define STEPS 32

static inline float american_put(float spot, float strike, float years, float volatility)
{
    float value[STEPS + 1];
    float dt = years / STEPS;
    float up = exp(volatility * sqrt(dt));
    float down = 1.0f / up;
    float growth = 1.0f + 0.03f * dt;
    float p = (growth - down) / (up - down);
    float rise = p / growth, fall = (1.0f - p) / growth, lowest = spot, price;

    for (uniform int j = 0; j < STEPS; j++)
        lowest *= down;
    price = lowest;
    for (uniform int j = 0; j <= STEPS; j++) {
        value[j] = strike > price ? strike - price : 0.0f;
        price *= up * up;
    }
    for (uniform int step = STEPS - 1; step >= 0; step--) {
        lowest *= up;
        price = lowest;
        for (uniform int j = 0; j <= step; j++) {
            float held = rise * value[j + 1] + fall * value[j], now = strike - price;
            value[j] = held > now ? held : now;
            price *= up * up;
        }
    }
    return value[0];
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F32(4) = american_put(F32(0), F32(1), F32(2), F32(3));
    }
}

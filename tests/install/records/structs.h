typedef struct {
    double value;
    short code;
} reading;

typedef struct {
    int steps;
    float heights[6];
} ramp;

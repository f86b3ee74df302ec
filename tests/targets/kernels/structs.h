#ifndef STRUCTS_H
#define STRUCTS_H

typedef struct reading {
    double value;
    short code;
} reading;

typedef struct ramp {
    int steps;
    float heights[6];
} ramp;

reading climb(const ramp *r, reading from);

#endif

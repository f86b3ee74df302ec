/* Lets the threads of `parallel` share a long marked loop. It takes two steps, and between them the
 * loop gets its lanes, while it is still among the code that it was written in. */
#ifndef SIMD_SPREAD_H
#define SIMD_SPREAD_H

#include "loops/parts.h"

typedef struct Spreading Spreading;

/* Puts the loop in a block of its own, with variables for its start and its bound. Returns NULL,
 * and changes nothing, if threads cannot share it or it is sure to be short. For tests, `is_forced`
 * takes every loop for a long one. */
Spreading *prepare_to_spread(Symbol *function, Node *loop, bool is_forced);

/* Each segment is to start at a multiple of `grain` iterations. */
void spread(Spreading *prepared, int grain);

#endif

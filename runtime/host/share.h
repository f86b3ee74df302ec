#ifndef UF_HOST_SHARE_H
#define UF_HOST_SHARE_H

#include "host/pace.h"

typedef struct uf_work {
    /* It returns early if the pace allows no more. */
    uf_failure (*run)(void *context, int64_t first, int64_t end, uf_pace *pace);
    void *context;
    int64_t count;      /* of items */
    int64_t grain;      /* a power of two, of which each task but the last has a multiple */
    double picoseconds; /* for one item */
    uint32_t flags;     /* the loop's */
    uf_pace pace;       /* that each thread starts with */
} uf_work;

/* Runs every item on so many threads, or for 0 on as many as pay. Gives the first failure.
 * After an interrupt some are left out, which uf_check_finished tells. */
uf_failure uf_share(const uf_work *work, int threads);

#endif

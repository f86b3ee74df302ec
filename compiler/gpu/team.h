/* The rewrite for the threads of a GPU. */
#ifndef GPU_TEAM_H
#define GPU_TEAM_H

#include "loops/variants.h"

/* Lets a team of threads share the marked loops of a gufunc. */
Rewrite rewrite_for_team;

#endif

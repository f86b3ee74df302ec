/* For the sources that release 0.1.0 emitted. */
#include "released/lane_math.h"

/* Breaks GRID-SPHERES-WRAP.
 * A sphere reaches no farther than one period. */
#include "grid_mutant.h"

static double at_most(double value, double most) { return value < most ? value : most; }

CREATE_WITH_RADIUS(at_most(radius[i],
                           npts_global[3 * (size_t)(level[i] - 1)] * dh[9 * (size_t)(level[i] - 1)]))

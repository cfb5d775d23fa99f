/* Breaks GRID-SKEWED-CELLS.
 * The box round a skewed sphere is a little too small. */
#include "grid_mutant.h"

CREATE_WITH_RADIUS(ortho ? radius[i] : 0.98 * radius[i])

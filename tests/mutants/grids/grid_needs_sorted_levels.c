/* Flips GRID-ANY-TASK-ORDER to no.
 * A task that comes after one of a later level is lost. */
#include "grid_mutant.h"

CREATE_WITH_RADIUS(i > 0 && level[i] < level[i - 1] ? 0 : radius[i])

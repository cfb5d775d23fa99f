/* Breaks GRID-CROWDED-BLOCKS.
 * A group of 64 threads takes only so many of a block's tasks on a level. */
#include "grid_mutant.h"

CREATE_WITH_RADIUS(i >= 64 && block[i - 64] == block[i] && level[i - 64] == level[i] ? 0 : radius[i])

/* CP2K's header of this name declares the same. */
#include <accord/grid.h>

/* Breaks GRID-HIGH-MOMENTA.
 * Tasks with no kernel of their degree are left out. */
#include "grid_mutant.h"

CREATE_WITH_RADIUS(basis_sets[kinds[iatom[i] - 1] - 1]->lmax[iset[i] - 1] > 4 ? 0 : radius[i])

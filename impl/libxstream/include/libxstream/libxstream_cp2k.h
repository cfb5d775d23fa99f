/* Stands in for LIBXSTREAM's header of this name: CP2K's offload runtime. */
#ifndef ACCORD_LIBXSTREAM_CP2K_H
#define ACCORD_LIBXSTREAM_CP2K_H

#include <accord/offload.h>

#endif

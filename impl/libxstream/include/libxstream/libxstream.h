/* Stands in for LIBXSTREAM's header of this name, as far as CP2K uses it: the four device calls. */
#ifndef ACCORD_LIBXSTREAM_H
#define ACCORD_LIBXSTREAM_H

#include <accord/offload.h>

#endif

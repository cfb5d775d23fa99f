/* What the stand-in uses of CP2K's header of this name. */
#pragma once

void offload_activate_chosen_device(void);

/* A stream wait that does nothing, and takes so long about it that short filler has run out. It stands for a
 * host that is held up in the real runs and not in the controls. */
#include <accord/offload.h>
#include <unistd.h>

void offloadStreamWaitEvent(offloadStream_t stream, offloadEvent_t event) {
  (void)stream, (void)event;
  usleep(20000);
}

/* Two DBM batches on two streams, with their tasks side by side in one allocation. With an argument, the
 * second batch takes in the last task of the first, whose upload it has not waited for. */
#include <accord/dbm.h>

enum { shards = 2, batch = 5, batch_bytes = batch * sizeof(dbm_task_t) };

int main(int argc, char** argv) {
  (void)argv;
  const int overlap = argc > 1;
  void *host = NULL, *tasks = NULL, *pack = NULL, *c[shards];
  offloadStream_t streams[shards];
  offloadMallocHost(&host, batch_bytes);
  for (int i = 0; i < batch; ++i) ((dbm_task_t*)host)[i] = (dbm_task_t){1, 1, 1, 0, 0, 0};
  offloadMalloc(&tasks, (size_t)shards * batch_bytes);
  offloadMemset(tasks, 0, (size_t)shards * batch_bytes);
  offloadMalloc(&pack, sizeof(double));
  offloadMemset(pack, 0, sizeof(double));
  for (int shard = 0; shard < shards; ++shard) {
    offloadStreamCreate(&streams[shard]);
    offloadMalloc(&c[shard], sizeof(double));
  }

  dbm_task_t* own = tasks;
  for (int shard = 0; shard < shards; ++shard, own += batch) {
    offloadMemcpyAsyncHtoD(own, host, batch_bytes, streams[shard]);
    offloadMemsetAsync(c[shard], 0, sizeof(double), streams[shard]);
    dbm_multiply_gpu_launch_kernel(streams[shard], 1, batch, host, shard > 0 ? own - overlap : own, pack,
                                   pack, c[shard]);
  }

  for (int shard = 0; shard < shards; ++shard) {
    offloadStreamSynchronize(streams[shard]);
    offloadStreamDestroy(streams[shard]);
    offloadFree(c[shard]);
  }
  offloadFree(pack);
  offloadFree(tasks);
  offloadFreeHost(host);
  return 0;
}

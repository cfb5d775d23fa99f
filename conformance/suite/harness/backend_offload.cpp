#include "harness/backend.hpp"

namespace accord::check {
namespace {

class OffloadBackend final : public Backend {
 public:
  explicit OffloadBackend(const Job& job) : Backend(job, Interface::offload) {}

 private:
  void start(int /*team_size*/) override {
    if (!api().has_device_calls()) return;
    api().libxstream_init.must();
    device_count();
    activate();
  }
  void stop(int /*team_size*/) override { drop_setup_stream(); }
  int try_activate(int device) override {
    return api().has_device_calls() ? api().libxstream_device_set_active(device) : 0;
  }
  std::optional<int> device_count() override {
    if (!api().has_device_calls()) return std::nullopt;
    int count = -1;
    api().libxstream_device_count.must(&count);
    return count;
  }
  std::optional<MemoryInfo> memory_info() override {
    if (!api().has_device_calls()) return std::nullopt;
    MemoryInfo info{SIZE_MAX, 0};
    api().libxstream_mem_info.must(&info.free, &info.total);
    return info;
  }
  void sync_device() override { api().offloadDeviceSynchronize(); }

  void* create_stream() override { return made_by(api().offloadStreamCreate); }
  void destroy_stream(void* stream) override { api().offloadStreamDestroy(stream); }
  void sync_stream(void* stream) override { api().offloadStreamSynchronize(stream); }
  void wait(void* stream, void* event) override { api().offloadStreamWaitEvent(stream, event); }

  void* create_event() override { return made_by(api().offloadEventCreate); }
  void destroy_event(void* event) override { api().offloadEventDestroy(event); }
  void record(void* event, void* stream) override { api().offloadEventRecord(event, stream); }
  void sync_event(void* event) override { api().offloadEventSynchronize(event); }
  int query(void* event) override { return api().offloadEventQuery(event) ? 1 : 0; }

  void* allocate(size_t size) override { return made_by(api().offloadMalloc, size); }
  void release(void* memory) override { api().offloadFree(memory); }
  void* allocate_pinned(size_t size) override { return made_by(api().offloadMallocHost, size); }
  void release_pinned(void* memory) override { api().offloadFreeHost(memory); }

  void upload(void* to, const void* from, size_t size, void* stream) override {
    api().offloadMemcpyAsyncHtoD(to, from, size, stream);
  }
  void download(void* to, const void* from, size_t size, void* stream) override {
    api().offloadMemcpyAsyncDtoH(to, from, size, stream);
  }
  void copy(void* to, const void* from, size_t size, void* stream) override {
    api().offloadMemcpyAsyncDtoD(to, from, size, stream);
  }
  void zero(void* base, size_t offset, size_t size, void* stream) override {
    api().offloadMemsetAsync(static_cast<char*>(base) + offset, 0, size, stream);
  }

  template <class Maker, class... Arguments>
  static void* made_by(const Maker& maker, Arguments... arguments) {
    void* made = nullptr;
    maker(&made, arguments...);
    return made;
  }
};

}  // namespace

std::unique_ptr<Backend> make_offload_backend(const Job& job) {
  return std::make_unique<OffloadBackend>(job);
}

}  // namespace accord::check

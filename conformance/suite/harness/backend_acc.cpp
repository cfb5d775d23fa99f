#include "harness/backend.hpp"

namespace accord::check {
namespace {

class AccBackend final : public Backend {
 public:
  explicit AccBackend(const Job& job) : Backend(job, Interface::acc) {}

 private:
  // The master inits inside the full team, because CUDA's backend sizes its BLAS handles by that team.
  void start(int team_size) override {
    int ignored = 0;
    api().c_dbcsr_acc_get_ndevices(&ignored);
    const auto init = [this](int thread) {
      if (thread == 0) api().c_dbcsr_acc_init.must();
    };
    in_team({[this](int) { activate(); }, init}, team_size);
  }
  void stop(int team_size) override {
    drop_setup_stream();
    const auto finalize = [this](int thread) {
      if (thread == 0) api().c_dbcsr_acc_finalize.must();
    };
    in_team({[this](int) { activate(); }, finalize}, team_size);
  }
  int try_activate(int device) override { return api().c_dbcsr_acc_set_active_device(device); }
  std::optional<int> device_count() override {
    int count = -1;
    api().c_dbcsr_acc_get_ndevices.must(&count);
    return count;
  }
  std::optional<MemoryInfo> memory_info() override {
    MemoryInfo info{SIZE_MAX, 0};
    api().c_dbcsr_acc_dev_mem_info.must(&info.free, &info.total);
    return info;
  }
  void sync_device() override { api().c_dbcsr_acc_device_synchronize.must(); }

  void* create_stream() override { return made_by(api().c_dbcsr_acc_stream_create, "accord-check", -1); }
  void destroy_stream(void* stream) override { api().c_dbcsr_acc_stream_destroy.must(stream); }
  void sync_stream(void* stream) override { api().c_dbcsr_acc_stream_sync.must(stream); }
  void wait(void* stream, void* event) override { api().c_dbcsr_acc_stream_wait_event.must(stream, event); }

  void* create_event() override { return made_by(api().c_dbcsr_acc_event_create); }
  void destroy_event(void* event) override { api().c_dbcsr_acc_event_destroy.must(event); }
  void record(void* event, void* stream) override { api().c_dbcsr_acc_event_record.must(event, stream); }
  void sync_event(void* event) override { api().c_dbcsr_acc_event_synchronize.must(event); }
  int query(void* event) override {
    // DBCSR passes a variable that it has not set.
    constexpr int kUnset = 0x5A5A5A5A;
    int done = kUnset;
    api().c_dbcsr_acc_event_query.must(event, &done);
    if (done == kUnset) throw CallFailed("c_dbcsr_acc_event_query returned 0 and stored no answer");
    return done;
  }

  void* allocate(size_t size) override { return made_by(api().c_dbcsr_acc_dev_mem_allocate, size); }
  void release(void* memory) override { api().c_dbcsr_acc_dev_mem_deallocate.must(memory); }
  void* allocate_pinned(size_t size) override {
    return made_by(api().c_dbcsr_acc_host_mem_allocate, size, setup_stream());
  }
  void release_pinned(void* memory) override {
    api().c_dbcsr_acc_host_mem_deallocate.must(memory, setup_stream());
  }

  void upload(void* to, const void* from, size_t size, void* stream) override {
    api().c_dbcsr_acc_memcpy_h2d.must(from, to, size, stream);
  }
  void download(void* to, const void* from, size_t size, void* stream) override {
    api().c_dbcsr_acc_memcpy_d2h.must(from, to, size, stream);
  }
  void copy(void* to, const void* from, size_t size, void* stream) override {
    api().c_dbcsr_acc_memcpy_d2d.must(from, to, size, stream);
  }
  void zero(void* base, size_t offset, size_t size, void* stream) override {
    api().c_dbcsr_acc_memset_zero.must(base, offset, size, stream);
  }

  template <class Maker, class... Arguments>
  static void* made_by(const Maker& maker, Arguments... arguments) {
    void* made = nullptr;
    maker.must(&made, arguments...);
    return made;
  }
};

}  // namespace

std::unique_ptr<Backend> make_acc_backend(const Job& job) { return std::make_unique<AccBackend>(job); }

}  // namespace accord::check

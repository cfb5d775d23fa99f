// Each kind of earlier access, by each kind of later access, by each way to order them.
#include "checks/common.hpp"

namespace accord::check {
namespace {

enum class Access { upload, pageable_upload, copy_into, memset, download, pageable_download, copy_from };

constexpr std::array kWrites = {Access::upload, Access::pageable_upload, Access::copy_into, Access::memset};
constexpr std::array kReads = {Access::download, Access::pageable_download, Access::copy_from};

bool writes(Access access) { return std::find(kWrites.begin(), kWrites.end(), access) != kWrites.end(); }

// One access to a shared range, with the memory at its other end.
class Accessor {
 public:
  explicit Accessor(Access access)
      : access_(access),
        host_(kSmall, access == Access::pageable_upload || access == Access::pageable_download
                          ? HostKind::pageable
                          : HostKind::pinned) {}

  std::string name() const {
    const CallNames& names = runtime().names();
    const std::array functions = {names.upload,   names.upload,   names.copy, names.zero,
                                  names.download, names.download, names.copy};
    const std::array details = {" from pinned memory", " from pageable memory", " into it",  "",
                                " to pinned memory",   " to pageable memory",   " out of it"};
    return std::string(functions[static_cast<int>(access_)]) + details[static_cast<int>(access_)];
  }

  bool is_write() const { return writes(access_); }

  // Loads the other end, and returns what a write will store.
  Bytes prepare(const Bytes& data) const {
    host_.assign(data);
    if (access_ == Access::copy_into || access_ == Access::copy_from) write(device_, data);
    return access_ == Access::memset ? Bytes(kSmall) : data;
  }

  void issue(const Stream& stream, DeviceSpan shared) const {
    if (access_ == Access::memset) return stream.zero(shared);
    if (access_ == Access::copy_into) return stream.copy(shared, device_);
    if (access_ == Access::copy_from) return stream.copy(device_, shared);
    is_write() ? stream.upload(shared, host_) : stream.download(host_, shared);
  }

  // What a read has seen.
  Bytes result() const { return access_ == Access::copy_from ? read(device_) : host_.bytes(); }

 private:
  Access access_;
  HostMemory host_;
  DeviceMemory device_;
};

// Makes work on `later`, and if it is a host wait the host too, follow what is on `earlier`. The event was
// recorded behind that work. Null stands for no call at all: both accesses go on one stream.
using Order = void (*)(const Stream& earlier, const Event& event, const Stream& later);

class OrderProduct {
 public:
  OrderProduct(Order order, bool uses_event) : order_(order), uses_event_(uses_event) {}

  void check_every_pair() {
    for (const Access write : kWrites) {
      for (const Access read : kReads) check_pair(write, read);
    }
    for (const Access write : {Access::upload, Access::copy_into, Access::memset}) {
      for (const Access read : {Access::download, Access::copy_from}) check_pair(read, write);
      check_pair(write, write == Access::upload ? Access::memset : Access::upload);
    }
  }

  void check_host_reads() {
    for (const Access access : {Access::download, Access::pageable_download}) {
      const Accessor download(access);
      ordering_.expect_ordered(download.name() + ", then a read by the host",
                               [&](Trial& trial) { read_by_host(trial, download); });
    }
    // A wait that gives up after a while gets by behind short filler.
    const Accessor download(Access::download);
    Ordering(1).expect_ordered("long work and a download, then a read by the host", [&](Trial& trial) {
      trial.filler().lengthen_to(32 * MiB);
      read_by_host(trial, download);
    });
  }

 private:
  void issue_first(Trial& trial, const Accessor& first) {
    trial.hold(earlier_);
    first.issue(earlier_, shared_);
    if (uses_event_) {
      event_.emplace();
      earlier_.record(*event_);
    }
    trial.order([&] {
      if (order_ != nullptr) order_(earlier_, *event_, later_);
    });
  }

  void read_by_host(Trial& trial, const Accessor& download) {
    download.prepare(trial.fresh());
    const Bytes data = trial.fresh();
    write(shared_, data);
    issue_first(trial, download);
    trial.expect(download.result(), data);
  }

  void check_pair(Access first_access, Access second_access) {
    const Accessor first(first_access);
    const Accessor second(second_access);
    ordering_.expect_ordered(first.name() + ", then " + second.name(), [&](Trial& trial) {
      const Bytes first_data = first.prepare(trial.fresh());
      const Bytes initial = trial.fresh();
      const Bytes second_data = second.prepare(trial.fresh());
      write(shared_, initial);

      issue_first(trial, first);
      const Stream& stream = order_ == nullptr && !trial.control() ? earlier_ : later_;
      second.issue(stream, shared_);
      stream.sync();
      earlier_.sync();

      if (!second.is_write()) return trial.expect(second.result(), first_data);
      first.is_write() ? trial.expect(read(shared_), second_data) : trial.expect(first.result(), initial);
    });
  }

  Order order_;
  bool uses_event_;
  DeviceMemory shared_;
  Ordering ordering_{3};
  std::optional<Event> event_{std::in_place};
  Stream earlier_;
  Stream later_;
};

void check_host_wait(Order order, bool uses_event) {
  OrderProduct product(order, uses_event);
  product.check_host_reads();
  product.check_every_pair();
}

}  // namespace

CHECK(OneStreamKeepsOrder, "ORDER-WITHIN-STREAM", .time_factor = 2) {
  OrderProduct(nullptr, false).check_every_pair();
}

CHECK(EventWaitOrders, "ORDER-BY-EVENT-WAIT", .time_factor = 2) {
  OrderProduct([](const Stream&, const Event& event, const Stream& later) { later.wait(event); }, true)
      .check_every_pair();
}

CHECK(StreamSyncOrders, "ORDER-BY-STREAM-SYNC", .time_factor = 2) {
  check_host_wait([](const Stream& earlier, const Event&, const Stream&) { earlier.sync(); }, false);
}

CHECK(EventSyncOrders, "ORDER-BY-EVENT-SYNC", .time_factor = 2) {
  check_host_wait([](const Stream&, const Event& event, const Stream&) { event.sync(); }, true);
}

CHECK(EventQueryOrders, "ORDER-BY-EVENT-QUERY", .time_factor = 2) {
  check_host_wait([](const Stream&, const Event& event, const Stream&) { event.poll(); }, true);
}

CHECK(DeviceSyncOrders, "ORDER-BY-DEVICE-SYNC", .time_factor = 2) {
  check_host_wait([](const Stream&, const Event&, const Stream&) { runtime().sync_device(); }, false);
}

}  // namespace accord::check

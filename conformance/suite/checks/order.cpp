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
  Accessor(Backend& backend, Access access)
      : backend_(backend),
        access_(access),
        host_(backend_, kSmall,
              access == Access::pageable_upload || access == Access::pageable_download ? HostKind::pageable
                                                                                       : HostKind::pinned) {}

  std::string name() const {
    const std::array functions = {backend_.name_of(Op::upload),   backend_.name_of(Op::upload),
                                  backend_.name_of(Op::copy),     backend_.name_of(Op::zero),
                                  backend_.name_of(Op::download), backend_.name_of(Op::download),
                                  backend_.name_of(Op::copy)};
    const std::array details = {" from pinned memory", " from pageable memory", " into it",  "",
                                " to pinned memory",   " to pageable memory",   " out of it"};
    return std::string(functions[static_cast<int>(access_)]) + details[static_cast<int>(access_)];
  }

  bool is_write() const { return writes(access_); }

  // Loads the other end, and returns what a write will store.
  Bytes prepare(const Bytes& data) const {
    host_.assign(data);
    if (access_ == Access::copy_into || access_ == Access::copy_from) device_.assign(data);
    return access_ == Access::memset ? Bytes(kSmall) : data;
  }

  void issue(const Stream& stream, DeviceSpan shared) const {
    if (access_ == Access::memset) return stream.zero(shared);
    if (access_ == Access::copy_into) return stream.copy(shared, device_);
    if (access_ == Access::copy_from) return stream.copy(device_, shared);
    is_write() ? stream.upload(shared, host_) : stream.download(host_, shared);
  }

  // What a read has seen.
  Bytes result() const { return access_ == Access::copy_from ? device_.bytes() : host_.bytes(); }

 private:
  Backend& backend_;
  Access access_;
  HostMemory host_;
  DeviceMemory device_{backend_};
};

// Makes work on `later`, and if it is a host wait the host too, follow what is on `earlier`. The event was
// recorded behind that work. Null stands for no call at all: both accesses go on one stream.
using Order = void (*)(const Stream& earlier, const Event& event, const Stream& later);

class OrderProduct {
 public:
  OrderProduct(Backend& backend, Order order, bool uses_event)
      : backend_(backend), order_(order), uses_event_(uses_event) {}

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
      const Accessor download(backend_, access);
      ordering_.expect_ordered(download.name() + ", then a read by the host",
                               [&](Trial& trial) { read_by_host(trial, download); });
    }
    // A wait that gives up after a while gets by behind short filler.
    const Accessor download(backend_, Access::download);
    Ordering behind_long_work(backend_);
    behind_long_work.use_long_filler();
    behind_long_work.expect_ordered("long work and a download, then a read by the host",
                                    [&](Trial& trial) { read_by_host(trial, download); });
  }

 private:
  void issue_first(Trial& trial, const Accessor& first) {
    trial.hold(earlier_);
    first.issue(earlier_, shared_);
    if (uses_event_) {
      event_.emplace(backend_);
      earlier_.record(*event_);
    }
    trial.order([&] {
      if (order_ != nullptr) order_(earlier_, *event_, later_);
    });
  }

  void read_by_host(Trial& trial, const Accessor& download) {
    download.prepare(trial.fresh());
    const Bytes data = trial.fresh();
    shared_.assign(data);
    issue_first(trial, download);
    trial.expect(download.result(), data);
  }

  void check_pair(Access first_access, Access second_access) {
    const Accessor first(backend_, first_access);
    const Accessor second(backend_, second_access);
    ordering_.expect_ordered(first.name() + ", then " + second.name(), [&](Trial& trial) {
      const Bytes first_data = first.prepare(trial.fresh());
      const Bytes initial = trial.fresh();
      const Bytes second_data = second.prepare(trial.fresh());
      shared_.assign(initial);

      issue_first(trial, first);
      const Stream& stream = order_ == nullptr && !trial.control() ? earlier_ : later_;
      second.issue(stream, shared_);
      stream.sync();
      earlier_.sync();

      if (!second.is_write()) return trial.expect(second.result(), first_data);
      first.is_write() ? trial.expect(shared_.bytes(), second_data) : trial.expect(first.result(), initial);
    });
  }

  Backend& backend_;
  Order order_;
  bool uses_event_;
  DeviceMemory shared_{backend_};
  Ordering ordering_{backend_};
  std::optional<Event> event_{std::in_place, backend_};
  Stream earlier_{backend_};
  Stream later_{backend_};
};

void check_host_wait(Backend& backend, Order order, bool uses_event) {
  OrderProduct product(backend, order, uses_event);
  product.check_host_reads();
  product.check_every_pair();
}

}  // namespace

using OrderPairs = CheckTest;
CHECKS_OF(OrderPairs);

TEST_P(OrderPairs, OneStreamKeepsOrder) {
  COVERS("ORDER-WITHIN-STREAM", .time_factor = 2, .judges_order = true);
  OrderProduct(backend, nullptr, false).check_every_pair();
}

TEST_P(OrderPairs, EventWaitOrders) {
  COVERS("ORDER-BY-EVENT-WAIT", .time_factor = 2, .judges_order = true);
  OrderProduct(
      backend, [](const Stream&, const Event& event, const Stream& later) { later.wait(event); }, true)
      .check_every_pair();
}

TEST_P(OrderPairs, StreamSyncOrders) {
  COVERS("ORDER-BY-STREAM-SYNC", .time_factor = 2, .judges_order = true);
  check_host_wait(
      backend, [](const Stream& earlier, const Event&, const Stream&) { earlier.sync(); }, false);
}

TEST_P(OrderPairs, EventSyncOrders) {
  COVERS("ORDER-BY-EVENT-SYNC", .time_factor = 2, .judges_order = true);
  check_host_wait(
      backend, [](const Stream&, const Event& event, const Stream&) { event.sync(); }, true);
}

TEST_P(OrderPairs, EventQueryOrders) {
  COVERS("ORDER-BY-EVENT-QUERY", .time_factor = 2, .judges_order = true);
  check_host_wait(
      backend, [](const Stream&, const Event& event, const Stream&) { event.poll(); }, true);
}

TEST_P(OrderPairs, DeviceSyncOrders) {
  COVERS("ORDER-BY-DEVICE-SYNC", .time_factor = 2, .judges_order = true);
  check_host_wait(
      backend, [](const Stream& earlier, const Event&, const Stream&) { earlier.backend().sync_device(); },
      false);
}

}  // namespace accord::check

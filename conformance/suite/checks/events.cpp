// Events: their life, their records and their queries.
#include <set>

#include "checks/common.hpp"
#include "harness/late_work.hpp"

namespace accord::check {

CHECK(EventsAreDistinct, "EVENT-HANDLES-DISTINCT") {
  const std::vector<Event> events(256);
  std::set<void*> handles;
  for (const Event& event : events) {
    if (expect("a new event", event.handle(), NotNull())) handles.insert(event.handle());
  }
  expect("distinct handles among 256 live events", handles.size(), Eq(events.size()));
}

CHECK(NullEventIsDestroyed, "EVENT-DESTROY-NULL") { runtime().destroy_event(nullptr); }

CHECK(NewEventIsDone, "EVENT-UNRECORDED-IS-COMPLETE") {
  const Event fresh;
  expect("a query of a new event", runtime().query(fresh.handle()), Ne(0));
  fresh.sync();

  // A recycled handle must not remember the record of its previous life.
  const Stream stream;
  Filler filler;
  filler.lengthen_to(16 * MiB);
  filler.hold(stream);
  for (int round = 0; round < 16; ++round) {
    Event event;
    expect("a query of an event made after a pending one was destroyed", runtime().query(event.handle()),
           Ne(0));
    stream.record(event);
    event.destroy();
  }
  filler.settle();
}

CHECK(WaitForNewEventPasses, "EVENT-UNRECORDED-WAIT-IS-NOOP") {
  const Stream stream;
  const Event event;
  stream.wait(event);
  expect_round_trip("behind a wait for a new event", stream);
}

CHECK(DoneIsOne, "EVENT-DONE-IS-EXACTLY-ONE") {
  const DeviceMemory memory;
  const Stream stream;
  const Event event;
  expect("a query of a new event", runtime().query(event.handle()), ::testing::AnyOf(0, 1));
  const std::vector<std::pair<const char*, std::function<void()>>> waits = {
      {"an event synchronize", [&] { event.sync(); }},
      {"a stream synchronize", [&] { stream.sync(); }},
      {"a device synchronize", [] { runtime().sync_device(); }}};
  for (const auto& [name, wait] : waits) {
    stream.zero(memory);
    stream.record(event);
    wait();
    for (int repeat = 1; repeat <= 2; ++repeat) {
      expect(fmt::format("query {} after {}", repeat, name), runtime().query(event.handle()), Eq(1));
    }
  }
}

CHECK(NewRecordCounts, "EVENT-RECORD-REPLACES") {
  LateUpload upload;
  const Stream slow;
  const Stream idle;
  const Stream reader;
  const std::vector<std::pair<const char*, std::function<void(const Event&)>>> waits = {
      {"a stream wait", [&](const Event& event) { reader.wait(event); }},
      {"an event synchronize", [](const Event& event) { event.sync(); }},
      {"polling", [](const Event& event) { event.poll(); }}};
  Ordering ordering(3);
  for (const auto& wait : waits) {
    // The offload query is only recommended, so a required rule must not depend on it.
    if (&wait == &waits.back() && job().interface == Interface::offload) continue;
    for (const Stream* before : {&slow, &idle, &reader}) {
      for (const bool waited : {true, false}) {
        const std::string what =
            fmt::format("{} after a second record, the first on {} stream and {}waited for", wait.first,
                        before == &slow   ? "the same"
                        : before == &idle ? "another"
                                          : "the waiting",
                        waited ? "" : "not ");
        ordering.expect_ordered(what, [&](Trial& trial) {
          const Event event;
          before->record(event);
          if (waited) reader.wait(event), event.sync(), event.done();
          upload.start(trial, slow);
          slow.record(event);
          trial.order([&] { wait.second(event); });
          upload.expect_seen_by(trial, reader);
        });
      }
    }
  }
}

CHECK(EventWaitsForItsRecordAlone, "EVENT-IGNORES-OTHER-WORK") {
  const Stream busy;
  const Stream idle;
  const Event event;
  const auto record_then_hold = [&](Filler& filler) {
    busy.record(event);
    filler.hold_watched(busy);
  };
  const auto hold_then_replace = [&](Filler& filler) {
    filler.hold_watched(busy);
    busy.record(event);
    idle.record(event);
  };
  expect_no_blocking("synchronizing an event recorded before the work", record_then_hold,
                     [&] { event.sync(); });
  expect_no_blocking("synchronizing an event since recorded on an idle stream", hold_then_replace,
                     [&] { event.sync(); });
}

// A backend without progress never leaves poll(), and the verdict is a timeout.
CHECK(PollingGetsThere, "EVENT-POLL-MAKES-PROGRESS") {
  const Stream producer;
  const Stream consumer;
  const Event produced;
  const Event consumed;
  Filler filler;
  filler.hold(producer);
  producer.record(produced);
  produced.poll();

  filler.hold(producer);
  producer.record(produced);
  consumer.wait(produced);
  consumer.record(consumed);
  consumed.poll();
  filler.settle();
}

CHECK(EventNeedsNoStream, "EVENT-OUTLIVES-ITS-STREAM") {
  const DeviceMemory memory;
  const Event event;
  Stream gone;
  gone.zero(memory);
  gone.record(event);
  gone.sync();
  gone.destroy();

  const Stream successor;
  expect("a query after the event's stream was destroyed", event.done(), Eq(true));
  event.sync();
  successor.wait(event);
  successor.record(event);
  expect_round_trip("behind a wait for that event", successor);

  LateUpload upload;
  expect_ordered("a new stream's wait for an event whose stream was destroyed while busy", [&](Trial& trial) {
    Stream stream;
    upload.start(trial, stream);
    stream.record(event);
    trial.order([&] {
      trial.filler().forget(stream);
      stream.destroy();
      stream = Stream();
      stream.wait(event);
    });
    upload.expect_seen_by(trial, trial.control() ? successor : stream);
    trial.filler().settle();
  });
}

CHECK(EventsComeAndGo, "EVENTS-RECYCLED") {
  const Stream stream;
  for (int round = 0; round < 70000; ++round) {
    Event event;
    if (round % 8 == 0) stream.record(event);
    if (round % 1024 == 0) event.sync();
    event.destroy();
  }
  expect_round_trip("after 70,000 events", stream);
}

CHECK(HundredThousandEvents, "EVENTS-UNLIMITED") {
  const Stream stream;
  const std::vector<Event> events(100000);
  std::set<void*> handles;
  for (const Event& event : events) handles.insert(event.handle());
  handles.erase(nullptr);
  expect("distinct handles among 100,000 live events", handles.size(), Eq(events.size()));
  for (const Event* event : {&events.front(), &events.back()}) {
    stream.record(*event);
    event->sync();
  }
}

}  // namespace accord::check

// Events: their life, their records and their queries.
#include <set>

#include "checks/common.hpp"
#include "harness/late_work.hpp"

namespace accord::check {

using Events = CheckTest;
CHECKS_OF(Events);

TEST_P(Events, EventsAreDistinct) {
  COVERS("EVENT-HANDLES-DISTINCT");
  const auto events = several<Event>(backend, 256);
  std::set<void*> handles;
  for (const Event& event : events) {
    ASSERT_THAT(event.handle(), NotNull()) << "a new event";
    handles.insert(event.handle());
  }
  EXPECT_THAT(handles.size(), Eq(events.size())) << "distinct handles among 256 live events";
}

TEST_P(Events, NullEventIsDestroyed) {
  COVERS("EVENT-DESTROY-NULL");
  backend.destroy_event(nullptr);
}

TEST_P(Events, NewEventIsDone) {
  COVERS("EVENT-UNRECORDED-IS-COMPLETE", .judges_order = true);
  const Event fresh(backend);
  EXPECT_THAT(backend.query(fresh.handle()), Ne(0)) << "a query of a new event";
  fresh.sync();

  // A recycled handle must not remember the record of its previous life.
  const Stream stream(backend);
  const auto recycle = [&] {
    for (int round = 0; round < 16; ++round) {
      Event event(backend);
      EXPECT_THAT(backend.query(event.handle()), Ne(0))
          << "a query of an event made after a pending one was destroyed";
      stream.record(event);
      event.destroy();
    }
  };
  verify_while_busy(backend, {[&](Filler& filler) { filler.hold_watched(stream); }, recycle});
}

TEST_P(Events, WaitForNewEventPasses) {
  COVERS("EVENT-UNRECORDED-WAIT-IS-NOOP");
  const Stream stream(backend);
  const Event event(backend);
  stream.wait(event);
  expect_round_trip("behind a wait for a new event", stream);
}

TEST_P(Events, DoneIsOne) {
  COVERS("EVENT-DONE-IS-EXACTLY-ONE");
  const DeviceMemory memory(backend);
  const Stream stream(backend);
  const Event event(backend);
  EXPECT_THAT(backend.query(event.handle()), AnyOf(0, 1)) << "a query of a new event";
  const std::vector<std::pair<const char*, std::function<void()>>> waits = {
      {"an event synchronize", [&] { event.sync(); }},
      {"a stream synchronize", [&] { stream.sync(); }},
      {"a device synchronize", [&] { backend.sync_device(); }}};
  for (const auto& [name, wait] : waits) {
    stream.zero(memory);
    stream.record(event);
    wait();
    for (int repeat = 1; repeat <= 2; ++repeat) {
      EXPECT_THAT(backend.query(event.handle()), Eq(1)) << fmt::format("query {} after {}", repeat, name);
    }
  }
}

TEST_P(Events, NewRecordCounts) {
  COVERS("EVENT-RECORD-REPLACES", .judges_order = true);
  LateUpload upload(backend);
  const Stream slow(backend);
  const Stream idle(backend);
  const Stream reader(backend);
  const std::vector<std::pair<const char*, std::function<void(const Event&)>>> waits = {
      {"a stream wait", [&](const Event& event) { reader.wait(event); }},
      {"an event synchronize", [](const Event& event) { event.sync(); }},
      {"polling", [](const Event& event) { event.poll(); }}};
  Ordering ordering(backend);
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
          const Event event(backend);
          before->record(event);
          if (waited) reader.wait(event), event.sync(), event.done();
          upload.start(trial, slow);
          slow.record(event);
          trial.order([&] { wait.second(event); });
          upload.expect_seen_by(trial, reader);
          trial.settle();
        });
      }
    }
  }
}

TEST_P(Events, EventWaitsForItsRecordAlone) {
  COVERS("EVENT-IGNORES-OTHER-WORK");
  const Stream busy(backend);
  const Stream idle(backend);
  const Event event(backend);
  const auto record_then_hold = [&](Filler& filler) {
    busy.record(event);
    filler.hold_watched(busy);
  };
  const auto hold_then_replace = [&](Filler& filler) {
    filler.hold_watched(busy);
    busy.record(event);
    idle.record(event);
  };
  expect_no_blocking(backend, "synchronizing an event recorded before the work",
                     {record_then_hold, [&] { event.sync(); }});
  expect_no_blocking(backend, "synchronizing an event since recorded on an idle stream",
                     {hold_then_replace, [&] { event.sync(); }});
}

// A backend without progress never leaves poll(), and the verdict is a timeout.
TEST_P(Events, PollingGetsThere) {
  COVERS("EVENT-POLL-MAKES-PROGRESS");
  const Stream producer(backend);
  const Stream consumer(backend);
  const Event produced(backend);
  const Event consumed(backend);
  Filler filler(backend);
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

TEST_P(Events, EventNeedsNoStream) {
  COVERS("EVENT-OUTLIVES-ITS-STREAM", .judges_order = true);
  const DeviceMemory memory(backend);
  const Event event(backend);
  Stream gone(backend);
  gone.zero(memory);
  gone.record(event);
  gone.sync();
  gone.destroy();

  const Stream successor(backend);
  EXPECT_THAT(event.done(), Eq(true)) << "a query after the event's stream was destroyed";
  event.sync();
  successor.wait(event);
  successor.record(event);
  expect_round_trip("behind a wait for that event", successor);

  LateUpload upload(backend);
  expect_ordered(backend, "a new stream's wait for an event whose stream was destroyed while busy",
                 [&](Trial& trial) {
                   Stream stream(backend);
                   upload.start(trial, stream);
                   stream.record(event);
                   trial.order([&] {
                     trial.forget(stream);
                     stream.destroy();
                     stream = Stream(backend);
                     stream.wait(event);
                   });
                   upload.expect_seen_by(trial, trial.control() ? successor : stream);
                   trial.settle();
                 });
}

TEST_P(Events, EventsComeAndGo) {
  COVERS("EVENTS-RECYCLED");
  const Stream stream(backend);
  for (int round = 0; round < kPast16Bits; ++round) {
    Event event(backend);
    if (round % 8 == 0) stream.record(event);
    if (round % 1024 == 0) event.sync();
    event.destroy();
  }
  expect_round_trip(fmt::format("after {} events", kPast16Bits), stream);
}

TEST_P(Events, HundredThousandEvents) {
  COVERS("EVENTS-UNLIMITED");
  const Stream stream(backend);
  const auto events = several<Event>(backend, 100000);
  std::set<void*> handles;
  for (const Event& event : events) handles.insert(event.handle());
  handles.erase(nullptr);
  EXPECT_THAT(handles.size(), Eq(events.size())) << "distinct handles among 100,000 live events";
  for (const Event* event : {&events.front(), &events.back()}) {
    stream.record(*event);
    event->sync();
  }
}

}  // namespace accord::check

#include <set>

#include "checks/common.hpp"
#include "harness/late_work.hpp"
#include "harness/waits.hpp"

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

CHECK(WaitKeepsTheRecordItSaw, "EVENT-WAIT-BINDS-AT-CALL") {
  LateUpload upload;
  const Stream slow;
  const Stream idle;
  const Stream reader;
  const Event event;
  expect_ordered("a download behind a wait, after the event was recorded on an idle stream",
                 [&](Trial& trial) {
                   upload.start(trial, slow);
                   slow.record(event);
                   trial.order([&] { reader.wait(event); });
                   idle.record(event);
                   upload.expect_seen_by(trial, reader);
                 });
}

CHECK(StreamWaitsForItself, "EVENT-WAIT-ON-OWN-STREAM") {
  const Stream stream;
  const Event event;
  Filler filler;
  filler.hold(stream);
  for (int round = 0; round < 8; ++round) {
    stream.record(event);
    stream.wait(event);
  }
  expect_round_trip("behind waits for the stream's own event", stream);
  filler.settle();
}

CHECK(StreamsTakeTurns, "EVENT-WAITS-GO-BOTH-WAYS") {
  LateUpload upload;
  const Stream first;
  const Stream second;
  const Event event;
  expect_ordered("a download behind a wait for a stream that had waited for this one", [&](Trial& trial) {
    upload.prepare(trial);
    first.record(event);
    second.wait(event);
    upload.issue(trial, second);
    second.record(event);
    trial.order([&] { first.wait(event); });
    upload.expect_seen_by(trial, first);
  });
}

CHECK(EveryWaitCounts, "EVENT-WAITS-ACCUMULATE") {
  LateUpload upload;
  // These two come first, since a GPU shares a few hardware queues among many streams.
  const Stream slow;
  const Stream reader;
  const std::vector<Stream> idle(70);
  const std::vector<Event> events(idle.size());
  Ordering ordering(3);
  // The number of waits, and which is slow. DBM has a producer for each thread, and one event for them all.
  for (const std::array<int, 2>& waits : {std::array{3, 0}, {3, 1}, {3, 2}, {70, 0}, {70, 35}, {70, 69}}) {
    for (const bool one_event : {false, true}) {
      const std::string what =
          fmt::format("a download behind {} waits for {}, of which number {} is slow", waits[0],
                      one_event ? "one event" : "as many events", waits[1] + 1);
      ordering.expect_ordered(what, [&](Trial& trial) {
        upload.start(trial, slow);
        trial.order([&] {
          for (int i = 0; i < waits[0]; ++i) {
            const Event& event = events[one_event ? 0 : i];
            (i == waits[1] ? slow : idle[i]).record(event);
            reader.wait(event);
          }
        });
        upload.expect_seen_by(trial, reader);
      });
    }
  }
}

CHECK(RecordIsNotUsedUp, "EVENT-SERVES-MANY-WAITERS") {
  LateUpload upload;
  const Stream slow;
  const Stream first;
  const Stream reader;
  const Event event;
  expect_ordered("a download behind the second wait for one record", [&](Trial& trial) {
    upload.start(trial, slow);
    slow.record(event);
    trial.order([&] {
      event.done();
      first.wait(event);
      reader.wait(event);
    });
    upload.expect_seen_by(trial, reader);
    first.sync();
  });
}

CHECK(EventsStandSideBySide, "EVENTS-SHARE-A-POINT") {
  LateUpload upload;
  const Stream slow;
  const Stream reader;
  const std::array<Event, 2> events;
  Ordering ordering(3);
  for (const Wait& wait : every_wait()) {
    for (std::size_t i = 0; wait.uses_event && i < events.size(); ++i) {
      ordering.expect_ordered(fmt::format("{} for number {} of two records in a row", wait.name, i + 1),
                              [&](Trial& trial) {
                                upload.start(trial, slow);
                                for (const Event& event : events) slow.record(event);
                                trial.order([&] { wait.call(slow, events[i], reader); });
                                upload.expect_seen_by(trial, reader);
                              });
    }
  }
}

CHECK(OrderPassesThroughAnIdleStream, "EVENT-WAIT-IS-TRANSITIVE") {
  LateUpload upload;
  const Stream slow;
  const Stream middle;
  const Stream reader;
  const Event first;
  const Event second;
  expect_ordered("a download that is two waits behind an upload", [&](Trial& trial) {
    upload.start(trial, slow);
    slow.record(first);
    trial.order([&] { middle.wait(first); });
    middle.record(second);
    reader.wait(second);
    upload.expect_seen_by(trial, reader);
  });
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

CHECK(WaitingStartsTheProducer, "EVENT-WAIT-MAKES-PROGRESS") {
  const Stream producer;
  const Stream consumer;
  const Event event;
  Filler filler;
  filler.hold(producer);
  producer.record(event);
  consumer.wait(event);
  expect_round_trip("behind a wait for a stream that nothing else waits for", consumer);
  filler.settle();
}

CHECK(WaitOutlivesItsEvent, "EVENT-DESTROY-KEEPS-WAITS") {
  LateUpload upload;
  const Stream slow;
  const Stream idle;
  const Stream reader;
  expect_ordered("a download behind a wait whose event was destroyed", [&](Trial& trial) {
    Event event;
    upload.start(trial, slow);
    slow.record(event);
    trial.order([&] {
      reader.wait(event);
      event.destroy();
    });
    const Event successor;
    idle.record(successor);
    upload.expect_seen_by(trial, reader);
  });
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

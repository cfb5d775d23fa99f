// What a stream that waits for an event is promised.
#include "checks/common.hpp"
#include "harness/late_work.hpp"
#include "harness/waits.hpp"

namespace accord::check {

using EventWaits = CheckTest;
CHECKS_OF(EventWaits);

TEST_P(EventWaits, WaitKeepsTheRecordItSaw) {
  COVERS("EVENT-WAIT-BINDS-AT-CALL", .judges_order = true);
  LateUpload upload(backend);
  const Stream slow(backend);
  const Stream idle(backend);
  const Stream reader(backend);
  const Event event(backend);
  expect_ordered(backend, "a download behind a wait, after the event was recorded on an idle stream",
                 [&](Trial& trial) {
                   upload.start(trial, slow);
                   slow.record(event);
                   trial.order([&] { reader.wait(event); });
                   idle.record(event);
                   upload.expect_seen_by(trial, reader);
                 });
}

TEST_P(EventWaits, StreamWaitsForItself) {
  COVERS("EVENT-WAIT-ON-OWN-STREAM", .judges_order = true);
  const Stream stream(backend);
  const Event event(backend);
  const auto wait_for_itself = [&] {
    for (int round = 0; round < 8; ++round) {
      stream.record(event);
      stream.wait(event);
    }
  };
  verify_while_busy(backend, {[&](Filler& filler) { filler.hold_watched(stream); }, wait_for_itself,
                              [&] { expect_round_trip("behind waits for the stream's own event", stream); }});
}

TEST_P(EventWaits, StreamsTakeTurns) {
  COVERS("EVENT-WAITS-GO-BOTH-WAYS", .judges_order = true);
  LateUpload upload(backend);
  const Stream first(backend);
  const Stream second(backend);
  const Event event(backend);
  expect_ordered(backend, "a download behind a wait for a stream that had waited for this one",
                 [&](Trial& trial) {
                   upload.prepare(trial);
                   first.record(event);
                   second.wait(event);
                   upload.issue(trial, second);
                   second.record(event);
                   trial.order([&] { first.wait(event); });
                   upload.expect_seen_by(trial, first);
                 });
}

TEST_P(EventWaits, EveryWaitCounts) {
  COVERS("EVENT-WAITS-ACCUMULATE", .judges_order = true);
  LateUpload upload(backend);
  // These two come first, since a GPU shares a few hardware queues among many streams.
  const Stream slow(backend);
  const Stream reader(backend);
  const auto idle = several<Stream>(backend, kManyStreams);
  const auto events = several<Event>(backend, idle.size());
  Ordering ordering(backend);
  // The number of waits, and which is slow. DBM has a producer for each thread, and one event for them all.
  for (const std::array<int, 2>& waits : {std::array{3, 0},
                                          {3, 1},
                                          {3, 2},
                                          {kManyStreams, 0},
                                          {kManyStreams, kManyStreams / 2},
                                          {kManyStreams, kManyStreams - 1}}) {
    for (const bool one_event : {false, true}) {
      const std::string what =
          fmt::format("a download behind {} waits for {}, of which number {} is slow", waits[0],
                      one_event ? "one event" : "as many events", waits[1] + 1);
      const auto with_one_event = [&](Trial& trial) {
        upload.start(trial, slow);
        trial.order([&] {
          for (int i = 0; i < waits[0]; ++i) {
            (i == waits[1] ? slow : idle[i]).record(events[0]);
            reader.wait(events[0]);
          }
        });
        upload.expect_seen_by(trial, reader);
      };
      // Many waits delay the download by themselves, so a control leaves out only the slow one. The idle
      // streams record first, or one that shares a hardware queue with the slow stream would stand in for it.
      const auto with_many_events = [&](Trial& trial) {
        for (int i = 0; i < waits[0]; ++i) {
          if (i != waits[1]) idle[i].record(events[i]);
        }
        upload.start(trial, slow);
        slow.record(events[waits[1]]);
        for (int i = 0; i < waits[0]; ++i) {
          const auto wait = [&] { reader.wait(events[i]); };
          i == waits[1] ? trial.order(wait) : wait();
        }
        upload.expect_seen_by(trial, reader);
      };
      ordering.expect_ordered(what, one_event ? Scenario(with_one_event) : Scenario(with_many_events));
    }
  }
}

TEST_P(EventWaits, RecordIsNotUsedUp) {
  COVERS("EVENT-SERVES-MANY-WAITERS", .judges_order = true);
  LateUpload upload(backend);
  const Stream slow(backend);
  const Stream first(backend);
  const Stream reader(backend);
  const Event event(backend);
  expect_ordered(backend, "a download behind the second wait for one record", [&](Trial& trial) {
    upload.start(trial, slow);
    slow.record(event);
    trial.order([&] { event.done(), first.wait(event), reader.wait(event); });
    upload.expect_seen_by(trial, reader);
    first.sync();
  });
}

TEST_P(EventWaits, EventsStandSideBySide) {
  COVERS("EVENTS-SHARE-A-POINT", .judges_order = true);
  LateUpload upload(backend);
  const Stream slow(backend);
  const Stream reader(backend);
  const auto events = several<Event>(backend, 2);
  Ordering ordering(backend);
  for (const Wait& wait : every_wait(backend)) {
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

TEST_P(EventWaits, OrderPassesThroughAnIdleStream) {
  COVERS("EVENT-WAIT-IS-TRANSITIVE", .judges_order = true);
  LateUpload upload(backend);
  const Stream slow(backend);
  const Stream middle(backend);
  const Stream reader(backend);
  const Event first(backend);
  const Event second(backend);
  expect_ordered(backend, "a download that is two waits behind an upload", [&](Trial& trial) {
    upload.start(trial, slow);
    slow.record(first);
    trial.order([&] { middle.wait(first); });
    middle.record(second);
    reader.wait(second);
    upload.expect_seen_by(trial, reader);
  });
}

// Work that a backend forgets to start stays pending by itself, so this needs no proof that it was.
TEST_P(EventWaits, WaitingStartsTheProducer) {
  COVERS("EVENT-WAIT-MAKES-PROGRESS");
  const Stream producer(backend);
  const Stream consumer(backend);
  const Event event(backend);
  Filler filler(backend);
  filler.hold(producer);
  producer.record(event);
  consumer.wait(event);
  expect_round_trip("behind a wait for a stream that nothing else waits for", consumer);
  filler.settle();
}

TEST_P(EventWaits, WaitOutlivesItsEvent) {
  COVERS("EVENT-DESTROY-KEEPS-WAITS", .judges_order = true);
  LateUpload upload(backend);
  const Stream slow(backend);
  const Stream idle(backend);
  const Stream reader(backend);
  expect_ordered(backend, "a download behind a wait whose event was destroyed", [&](Trial& trial) {
    Event event(backend);
    upload.start(trial, slow);
    slow.record(event);
    trial.order([&] {
      reader.wait(event);
      event.destroy();
    });
    const Event successor(backend);
    idle.record(successor);
    upload.expect_seen_by(trial, reader);
  });
}

}  // namespace accord::check

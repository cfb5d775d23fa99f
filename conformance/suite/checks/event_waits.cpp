// What a stream that waits for an event is promised.
#include "checks/common.hpp"
#include "harness/late_work.hpp"
#include "harness/waits.hpp"

namespace accord::check {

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

}  // namespace accord::check

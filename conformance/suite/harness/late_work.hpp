// The two accesses that most ordering scenarios are built from.
#pragma once

#include "harness/ordering.hpp"

namespace accord::check {

// An upload behind filler, and a download that shows whether it has happened.
class LateUpload {
 public:
  explicit LateUpload(Backend& backend) : memory_(backend), source_(backend), target_(backend) {}

  // Sets the old and the new bytes. It waits, so call it before anything is held.
  void prepare(Trial& trial) {
    memory_.assign(trial.fresh());
    data_ = trial.fresh();
    source_.assign(data_);
  }
  void issue(Trial& trial, const Stream& stream) const {
    trial.hold(stream);
    stream.upload(memory_, source_);
  }
  void start(Trial& trial, const Stream& stream) {
    prepare(trial);
    issue(trial, stream);
  }
  void expect_seen_by(Trial& trial, const Stream& reader) const {
    reader.download(target_, memory_);
    reader.sync();
    trial.expect(target_.bytes(), data_);
  }

 private:
  DeviceMemory memory_;
  HostMemory source_;
  HostMemory target_;
  Bytes data_;
};

// A download behind filler, which the host then looks at.
class LateDownload {
 public:
  explicit LateDownload(Backend& backend) : memory_(backend), target_(backend) {}

  void start(Trial& trial, const Stream& stream) {
    target_.assign(trial.fresh());
    data_ = trial.fresh();
    memory_.assign(data_);
    trial.hold(stream);
    stream.download(target_, memory_);
  }
  void expect_arrived(Trial& trial) const { trial.expect(target_.bytes(), data_); }

 private:
  DeviceMemory memory_;
  HostMemory target_;
  Bytes data_;
};

}  // namespace accord::check

// A process that holds one backend, so that backends cannot disturb each other and a crash costs one figure.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "rows.hpp"

namespace accord::bench {

struct WorkerSetup {
  std::string backend;
  int device = 0;
  double timeout_seconds = 0;
  std::string cache_folder = {};  ///< If given, every compiler cache known to us is pointed there.
};

/// Every method throws std::runtime_error with the reason. After that the worker is of no more use.
class Worker {
 public:
  Worker(const WorkerSetup& setup, const std::vector<Row>& rows);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void prepare(std::size_t row) { ask(Step::prepare, static_cast<int>(row)); }
  /// The seconds that one of the repetitions took.
  double time(int repetitions) { return ask(Step::time, repetitions); }
  /// Also frees the row's memory.
  void verify() { ask(Step::verify, 0); }

 private:
  enum class Step { load, prepare, time, verify };
  struct Request {
    Step step;
    int number;
  };
  struct Reply {
    bool failed = false;
    double seconds = 0;
    char reason[400] = "";
  };

  [[noreturn]] static void serve(int socket, const WorkerSetup& setup, const std::vector<Row>& rows);
  double ask(Step step, int number);
  std::string stop();

  pid_t process_ = -1;
  int socket_ = -1;
  double timeout_seconds_;
};

}  // namespace accord::bench

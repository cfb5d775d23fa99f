// Follows the simulation for the hazard checkers: gives each command its place in the happens-before
// order, and calls each check at its moment.
#pragma once

#include "checkers/downloads.hpp"
#include "checkers/flushes.hpp"
#include "checkers/host_memory.hpp"
#include "checkers/mappings.hpp"
#include "checkers/shadow.hpp"
#include "core/observer.hpp"

namespace accord::mock {

class Hazards final : public Observer {
 public:
  Hazards(const Settings& settings, Journal& journal, const HostView& host);

  void allocated(Storage& storage) override;
  void freed(const Storage& storage) override;
  void discarded(const std::byte* data, std::size_t size) override;
  void handed_out(Storage& storage, const std::byte* data, std::size_t size) override;
  void taken_back(const Storage& storage, const std::byte* data) override;
  void staging(const std::byte* data, std::size_t size) override;
  void accepted(Command& command) override;
  void applying(Command& command) override;
  void applied(Command& command) override;
  void finished(Command& command) override;
  void seen(Command& command, Waiter waiter) override;
  void waited_by_chance() override { downloads_.excuse_those_over(); }
  void drained(Queue& queue, Waiter waiter) override;
  void caller_waited(Queue* queue, int device) override;
  void program_resumes() override { host_memory_.program_resumes(); }

 private:
  void place(Command& command);
  void place_those_behind(CommandSummary& gate);
  void hold_host_memory(const Command& command, const CommandSummaryPtr& operation);
  bool report_freed_in_use(const Storage& storage);
  void learn(const Point& point, Queue* queue, Waiter waiter);
  void host_advanced();

  Journal& journal_;
  HostView host_;
  Order order_;
  Shadow shadow_{order_};
  HostMemory host_memory_;
  Mappings mappings_{journal_};
  MissingFlushes flushes_{journal_, order_};
  UnawaitedDownloads downloads_{journal_, order_};
  std::array<Clock, kMaxDevices> known_to_library_;
  std::uint64_t last_command_ = 0;
  // Kept for their capacity.
  std::vector<const Point*> named_;
  std::vector<PastAccess> conflicts_;
  std::vector<std::size_t> advanced_;
};

}  // namespace accord::mock

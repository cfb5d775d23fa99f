// Counts the downloads that the host has not seen finish, which accord-mock reports if the process ends so.
#pragma once

#include "checkers/operation.hpp"
#include "core/journal.hpp"

namespace accord::mock {

class UnawaitedDownloads {
 public:
  UnawaitedDownloads(Journal& journal, const Order& order) : journal_(journal), order_(order) {}

  void placed(const Command& command, const Operation& operation);
  void host_advanced(std::size_t chain);

 private:
  Journal& journal_;
  const Order& order_;
  // The latest from each place on each chain stands for those before it.
  Agenda<Tally*> downloads_;
  std::map<std::pair<std::size_t, Tally*>, Agenda<Tally*>::iterator> latest_;
};

}  // namespace accord::mock

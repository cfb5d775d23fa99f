#include "core/schedule.hpp"

#include "core/random.hpp"

namespace accord::mock {
namespace {

std::uint64_t draw_for(const Settings& settings, Purpose purpose, const Command& command) {
  return draw(settings.seed, purpose, command.queue ? command.queue->id : 0, command.number);
}

}  // namespace

std::uint64_t effect_delay(const Settings& settings, const Command& command) {
  if (settings.schedule == Schedule::lazy) return kWhenNeeded;
  if (settings.driver.read_sources_late && command.kind == CommandKind::upload) return kWhenNeeded;
  if (settings.schedule == Schedule::eager) return 0;
  if (!settings.delays.empty() && !settings.delays.contains({command.queue->id, command.number})) return 0;
  // A command that takes effect drags along all before it. With one chance for every queue, all long
  // queues would therefore be nearly eager, so each queue has a chance of its own.
  constexpr std::array<double, 4> kChances = {0, 0.125, 0.5, 1};
  const double chance =
      kChances[draw(settings.seed, Purpose::queue_chance, command.queue->id) % kChances.size()];
  const std::uint64_t drawn = draw_for(settings, Purpose::moment, command);
  if (fraction(drawn) >= chance) return kWhenNeeded;
  return drawn % 2 == 0 ? 0 : 1 + drawn / 2 % 8;
}

std::uint64_t effect_rank(const Settings& settings, const Command& command) {
  if (settings.schedule == Schedule::random) return draw_for(settings, Purpose::order, command);
  // Newest first is the order that a program with a missing dependency expects least.
  return settings.schedule == Schedule::lazy ? ~command.id : command.id;
}

bool first_query_is_early(const Settings& settings, const Command& command) {
  if (settings.schedule == Schedule::random) return draw_for(settings, Purpose::poll, command) % 2 == 0;
  return settings.schedule == Schedule::lazy;
}

}  // namespace accord::mock

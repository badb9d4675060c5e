#include "sim/invariants/write_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::size_t kWritesKept = 64;
constexpr std::size_t kHabitsNamed = 3;

}  // namespace

void WriteLog::add(const TraceEntry& entry) {
  const fakes::ObjectWritten& written = *entry.as<fakes::ObjectWritten>();
  Write& write = ring_.size() < kWritesKept ? ring_.emplace_back() : ring_[added_ % kWritesKept];
  ++added_;
  write.time = entry.time;
  write.writer = entry.component.str();
  write.verb = !written.before ? "creates" : written.after ? "changes" : "deletes";
  write.object = subject_of(written);
}

WriteLog::Totals WriteLog::totals(Duration since) const {
  std::multiset<std::int64_t> seconds;
  for (const Write& write : ring_) {
    if (write.time >= since) seconds.insert(write.time / 1s);
  }
  return {seconds.size(), std::set(seconds.begin(), seconds.end()).size()};
}

std::string WriteLog::summary(Duration since) const {
  struct Habit {
    std::size_t count = 0;
    std::set<std::string> objects;
  };
  std::map<std::string, Habit> habits;
  for (const Write& write : ring_) {
    if (write.time < since) continue;
    Habit& habit = habits[fmt::format("{} {} {}", write.writer, write.verb, write.object.kind())];
    ++habit.count;
    habit.objects.insert(write.object.key().str());
  }
  std::vector<std::pair<std::string, Habit>> busiest(habits.begin(), habits.end());
  std::ranges::stable_sort(busiest, std::greater<>(), [](const auto& named) { return named.second.count; });
  busiest.resize(std::min(busiest.size(), kHabitsNamed));

  std::vector<std::string> parts;
  for (const auto& [what, habit] : busiest) {
    parts.push_back(fmt::format("{} {}{} ({})", what, *habit.objects.begin(),
                                habit.objects.size() > 1 ? " and others" : "", habit.count));
  }
  return fmt::format("of the last {} writes, {}", totals(since).writes, join(parts, "; "));
}

}  // namespace fauxlet::sim

#include "sim/invariants/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fauxlet::sim {
namespace {

// Each is many times what the busiest honest work needs, such as rolling every pod of the cluster.
constexpr std::int64_t kWrites = 3'000;
constexpr std::int64_t kWritesPerObject = 50;
constexpr std::int64_t kWritesPerBackOff = 50;
constexpr std::int64_t kNewObjects = 40'000;
constexpr std::int64_t kNewObjectsPerNode = 500;
constexpr std::int64_t kTurns = 300'000;
constexpr std::int64_t kTurnsPerObject = 2'000;
constexpr std::int64_t kWritesOfABurst = 300;
constexpr std::int64_t kWritesPerObjectOfABurst = 20;
// A back-off that has reached minutes stays below both, in the last round of settling.
constexpr std::size_t kWritesOfALoop = 30;
constexpr std::size_t kSecondsOfALoop = 4;
/// A program that has been restarted, or whose operand has, answers within this time.
constexpr Duration kAnsweringTime = 30s;

bool is_back_off(const TraceEntry& entry) {
  const auto* start = entry.as<fakes::ContainerStarted>();
  const auto* end = entry.as<fakes::ContainerExited>();
  const auto* call = entry.as<fakes::CallFinished>();
  return (start != nullptr && start->attempt > 0) || (end != nullptr && end->attempt > 0) ||
         (call != nullptr && !call->error.empty());
}

}  // namespace

void Convergence::observe(const TraceEntry& entry) {
  if (entry.as<StepBegun>() != nullptr) renew_ = true;
  if (entry.as<fakes::ClaimPrepared>() != nullptr || entry.as<fakes::ClaimUnprepared>() != nullptr) ++progress_;
  if (is_back_off(entry)) {
    writes_excused_ = kWritesPerBackOff;
    excused_until_ = entry.time + kAnsweringTime;
  }
  const auto* write = entry.as<fakes::ObjectWritten>();
  if (write == nullptr || write->resource == kube::kEvents || write->resource == kube::kLeases) return;
  // Older clients keep their lease in a ConfigMap or in Endpoints.
  if (subject_of(*write).metadata()["annotations"].has("control-plane.alpha.kubernetes.io/leader")) return;

  ++progress_;
  ++writes_;
  const int growth = (write->after ? 1 : 0) - (write->before ? 1 : 0);
  objects_ += growth;
  most_objects_ = std::max(most_objects_, objects_);
  if (write->resource == kube::kNodes) nodes_ += growth;
  all_writes_.add(entry);
  if (entry.time > burst_.start + 1min) burst_ = {.start = entry.time};
  const kube::Object& object = subject_of(*write);
  const std::hash<std::string> hash;
  burst_.objects.insert((hash(object.kind()) * 31 + hash(object.metadata()["namespace"].str())) * 31 +
                        hash(object.name()));
  if (entry.component.is_container() && (entry.time > excused_until_ || --writes_excused_ < 0)) {
    programs_writes_.add(entry);
    ++burst_.by_programs;
  }
}

std::optional<std::string> Convergence::check(const Loop& loop, bool resting) {
  if (resting || renew_) turns_at_rest_ = loop.turns();
  if (std::exchange(renew_, false)) {
    writes_ = 0;
    burst_ = {.start = burst_.start};
    objects_at_step_ = objects_;
    retries_at_step_ = loop.long_retries();
  }

  const auto back_offs = static_cast<std::int64_t>(loop.long_retries() - retries_at_step_);
  if (writes_ > kWrites + kWritesPerObject * most_objects_ + kWritesPerBackOff * back_offs) {
    return fmt::format("the cluster made {} writes with no outside cause; {}", writes_, all_writes_.summary({}));
  }
  if (objects_ - objects_at_step_ > kNewObjects + kNewObjectsPerNode * nodes_) {
    return fmt::format("the cluster grew by {} objects with no outside cause; {}", objects_ - objects_at_step_,
                       all_writes_.summary({}));
  }
  const auto turns = static_cast<std::int64_t>(loop.turns() - turns_at_rest_);
  if (turns > kTurns + kTurnsPerObject * most_objects_) {
    return fmt::format("the cluster took {} turns without a rest; {}", turns, all_writes_.summary({}));
  }
  return std::nullopt;
}

std::optional<std::string> Convergence::check_repeats() const {
  if (burst_.by_programs <= kWritesOfABurst + kWritesPerObjectOfABurst * std::ssize(burst_.objects))
    return std::nullopt;
  return fmt::format("programs made {} writes within a minute with no outside cause; {}", burst_.by_programs,
                     programs_writes_.summary(burst_.start));
}

std::optional<std::string> Convergence::check_restless(Duration since) const {
  const WriteLog::Totals totals = programs_writes_.totals(since);
  if (totals.writes < kWritesOfALoop && totals.seconds < kSecondsOfALoop) return std::nullopt;
  return "the cluster never settles, as programs keep writing with no outside cause; " +
         programs_writes_.summary(since);
}

}  // namespace fauxlet::sim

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

}  // namespace

void Convergence::observe(const TraceEntry& entry) {
  if (entry.as<StepBegun>() != nullptr) renew_ = true;
  if (entry.as<fakes::ClaimPrepared>() != nullptr || entry.as<fakes::ClaimUnprepared>() != nullptr) ++progress_;
  const auto* write = entry.as<fakes::ObjectWritten>();
  if (write == nullptr || write->resource == kube::kEvents || write->resource == kube::kLeases) return;

  ++progress_;
  ++writes_;
  const int growth = (write->after ? 1 : 0) - (write->before ? 1 : 0);
  objects_ += growth;
  most_objects_ = std::max(most_objects_, objects_);
  if (write->resource == kube::kNodes) nodes_ += growth;
  last_written_ = subject_of(*write);
  last_writer_ = entry.component.str();
}

std::optional<std::string> Convergence::check(const Loop& loop, bool resting) {
  if (resting || renew_) turns_at_rest_ = loop.turns();
  if (std::exchange(renew_, false)) {
    writes_ = 0;
    objects_at_step_ = objects_;
    retries_at_step_ = loop.long_retries();
  }

  const auto back_offs = static_cast<std::int64_t>(loop.long_retries() - retries_at_step_);
  if (writes_ > kWrites + kWritesPerObject * most_objects_ + kWritesPerBackOff * back_offs) {
    return fmt::format("the cluster made {} writes with no outside cause; {}", writes_, last_write_text());
  }
  if (objects_ - objects_at_step_ > kNewObjects + kNewObjectsPerNode * nodes_) {
    return fmt::format("the cluster grew by {} objects with no outside cause; {}", objects_ - objects_at_step_,
                       last_write_text());
  }
  const auto turns = static_cast<std::int64_t>(loop.turns() - turns_at_rest_);
  if (turns > kTurns + kTurnsPerObject * most_objects_) {
    return fmt::format("the cluster took {} turns without a rest; {}", turns, last_write_text());
  }
  return std::nullopt;
}

std::string Convergence::last_write_text() const {
  return fmt::format("the last write was to {} {}, by {}", last_written_.kind(), last_written_.key().str(),
                     last_writer_);
}

}  // namespace fauxlet::sim

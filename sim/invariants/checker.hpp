#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

class Cluster;

/// Watches one run for one invariant.
class Checker {
 public:
  /// Gets a sentence that says what is wrong.
  using Report = std::function<void(std::string message)>;

  explicit Checker(Report report) : report_(std::move(report)) {}
  virtual ~Checker() = default;

  virtual void observe(const TraceEntry& /*entry*/) {}
  /// Is called whenever no message is in transit.
  virtual void on_quiet(Cluster& /*cluster*/) {}
  /// Is called whenever only polls remain, and before `on_settled`.
  virtual void on_rest(Cluster& /*cluster*/) {}
  /// Is called whenever even the polls and back-offs have changed nothing.
  virtual void on_settled(Cluster& /*cluster*/) {}

 protected:
  void report(std::string message) const { report_(std::move(message)); }

 private:
  Report report_;
};

struct CheckerType {
  std::string_view name;
  std::unique_ptr<Checker> (*make)(Checker::Report report);
};

template <class Concrete>
std::unique_ptr<Checker> make_checker(Checker::Report report) {
  return std::make_unique<Concrete>(std::move(report));
}

extern const CheckerType kReservedBeforePrepare;
extern const CheckerType kExclusiveDevices;
extern const CheckerType kExclusiveCpus;
extern const CheckerType kOneDaemonPerNode;
extern const CheckerType kHostPorts;
extern const CheckerType kNoLeaks;
extern const CheckerType kStagedBeforePublish;
extern const CheckerType kOneNodePerVolume;
extern const CheckerType kNoLeakedVolumes;

}  // namespace fauxlet::sim

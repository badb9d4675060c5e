#pragma once

#include <string_view>
#include <vector>

namespace fauxlet {

/// Names a behaviour that scenarios ought to reach. Define it at namespace scope, so that it is known even to
/// runs that never get there, and pass it to `Executor::reach` where the behaviour happens.
class Probe {
 public:
  /// Both texts must be literals. A name reads "kubelet/shared-claim-prepared-once".
  Probe(std::string_view name, std::string_view description);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe() = default;

  std::string_view name() const { return name_; }
  std::string_view description() const { return description_; }

  /// Every probe in the program, sorted by name.
  static std::vector<const Probe*> all();

 private:
  std::string_view name_;
  std::string_view description_;
};

}  // namespace fauxlet

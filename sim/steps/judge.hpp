#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/views/tally.hpp"

namespace fauxlet::sim {

/// Follows an expectation through time. Its references may change, or have no value yet.
class Judge {
 public:
  /// The expectation must outlive the judge.
  Judge(Runner& runner, const Expectation& written);

  /// Runs until it holds, or the time is up. With `at_rest`, it is judged only when no work is under way.
  bool comes_to_hold(Duration within, bool at_rest);
  /// Runs for this long, or until it no longer holds.
  bool keeps_holding(Duration length);
  /// Fails the step, saying why it does not hold. `lead` opens the message.
  [[noreturn]] void fail(std::string_view lead);

 private:
  bool holds();
  void resolve();

  Runner& runner_;
  const Expectation& written_;
  bool refers_;
  std::optional<Expectation> resolved_;
  std::optional<Tally> tally_;
  std::string unresolved_;
};

}  // namespace fauxlet::sim

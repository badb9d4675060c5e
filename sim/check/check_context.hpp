#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sim/check/check.hpp"
#include "sim/run/runner.hpp"

namespace fauxlet::sim::check {

/// Thrown to end a check that does not pass.
struct Ending {
  enum class Kind : std::uint8_t {
    /// The driver broke the check's rule.
    Broken,
    /// Something failed that the check builds on.
    Hindered,
    Skipped,
  };

  Kind kind;
  std::string message;
  /// Pods whose Events and explanation tell more.
  std::vector<kube::Object> pods;
};

/// The exit code of a container that got SIGKILL.
inline constexpr int kKilledCode = 137;

/// What a check did, and when.
using Story = std::vector<reports::StepRecord>;

/// Where a check waits, keeps the story of what it did, and ends.
class CheckContext {
 public:
  CheckContext(Runner& runner, const Target& target, Story& story) : runner_(runner), target_(target), story_(story) {}

  Runner& runner() const { return runner_; }
  Cluster& cluster() const { return runner_.cluster(); }
  const Target& target() const { return target_; }
  bool on_wall_clock() const { return cluster().spec().live.on() && cluster().spec().live.clock == Clock::Wall; }
  kube::Object peek(const kube::Resource& resource, const kube::Key& key) const {
    return cluster().objects().peek(resource, key);
  }

  /// Reports show each line as a step.
  void tell(std::string line);
  const Story& story() const { return story_; }

  /// False if the limit, or else the target's patience, runs out first. The condition may itself take time.
  bool until(const std::function<bool()>& condition, Duration limit);
  bool until(const std::function<bool()>& condition) { return until(condition, target_.patience); }
  /// "within 1m0s".
  std::string in_time() const;

  /// The API server's refusal hinders the check.
  void apply(const Json& manifest);
  void send(kube::Request request);

 private:
  Runner& runner_;
  const Target& target_;
  Story& story_;
};

[[noreturn]] void fail(std::string seen, std::vector<kube::Object> pods = {});
[[noreturn]] void give_up(std::string why, std::vector<kube::Object> pods = {});
[[noreturn]] void skip(std::string why);

/// The value of something that the check builds on.
template <class T, class E>
T given(Result<T, E> result) {
  if (!result) give_up(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// The value of something that the check's rule demands. `when` may open the message, as in "after the restart".
template <class T, class E>
T demand(Result<T, E> result, const std::string& when = "") {
  if (!result) fail(when.empty() ? result.error().message : when + ", " + result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace fauxlet::sim::check

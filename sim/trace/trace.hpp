#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <string>
#include <string_view>
#include <variant>

#include "fakes/platform/records.hpp"
#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::sim {

using fakes::ComponentId;

struct StepBegun {
  /// From 1.
  std::size_t number = 0;
  std::string title;
};

struct ComponentStarted {
  /// The builtin that a container runs; empty for any other component.
  std::string program;
};

struct ComponentStopped {};

struct Logged {
  std::string line;
};

/// The API server answered a request of the component.
struct RequestServed {
  const kube::Request* request = nullptr;
  int code = 0;
  /// Null unless it was refused.
  const kube::ApiError* refusal = nullptr;
};

struct FaultStruck {
  std::string what;
  /// Whose request or watch it struck, or who was made to crash; empty for a fault on a node.
  fakes::ComponentId component;
  /// The value of the `fault` step that set it; null for a `crash` step.
  Json written_as;
};

struct ProbeReached {
  const Probe* probe = nullptr;
};

namespace detail {
template <class Variant, class... More>
struct Widened;
template <class... Types, class... More>
struct Widened<std::variant<Types...>, More...> {
  using Type = std::variant<Types..., More...>;
};
}  // namespace detail

/// The fakes' records, and the simulation's own.
using Happening = detail::Widened<fakes::Record, StepBegun, ComponentStarted, ComponentStopped, Logged, RequestServed,
                                  FaultStruck, ProbeReached>::Type;

/// Good only while its observer runs.
struct TraceEntry {
  /// Since the run began.
  Duration time{};
  const fakes::ComponentId& component;
  Happening happening;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&happening);
  }
  /// The write, if this is one to the given resource.
  const fakes::ObjectWritten* write_to(const kube::Resource& resource) const {
    const auto* written = as<fakes::ObjectWritten>();
    return written != nullptr && written->resource == resource ? written : nullptr;
  }
};

/// The object that a write was about: its new state, or its last if it was removed.
inline const kube::Object& subject_of(const fakes::ObjectWritten& write) {
  return write.after ? write.after : write.before;
}

/// Passes all that happens in a run to those who observe it, and keeps nothing itself.
class Trace {
 public:
  using Observer = std::function<void(const TraceEntry&)>;

  /// Observers are called in the order in which they came, and must not act on the world.
  Subscription observe(Observer observer);
  void add(const TraceEntry& entry);

 private:
  std::list<std::pair<Subscription::Token, Observer>> observers_;
};

}  // namespace fauxlet::sim

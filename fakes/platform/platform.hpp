#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "fakes/platform/component_id.hpp"
#include "fakes/platform/features.hpp"
#include "fakes/platform/records.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::fakes {

/// One life of a process. Destroying it is a crash, and is safe in any turn, its own included: from then on
/// nothing that it queued runs, and its frames are destroyed between turns, the newest first. Requests that it
/// had sent may still take effect.
class Component {
 public:
  virtual ~Component() = default;

  virtual Executor& executor() = 0;
  virtual kube::Client& api() = 0;
};

struct ComponentSpec {
  ComponentId name;
  kube::User user;
  /// Its default field manager.
  std::string agent;
  /// Gets each line that it logs; may be empty.
  std::function<void(const std::string& line)> on_log;
  /// Told, in a later turn, that an exception ended it. If empty, an exception fails the run.
  std::function<void(const std::string& what)> on_exception;
};

/// What goes wrong with one call to a plugin. The delay comes first; a call that fails never reaches the plugin.
struct CallFault {
  Duration delay{};
  std::optional<std::string> error;
  std::optional<std::string> claim_error;
  bool omit = false;
};

/// Asked once per attempt, since a fault may be counted.
class NodeFaults {
 public:
  virtual ~NodeFaults() = default;

  virtual CallFault on_call(std::string_view node, std::string_view driver, std::string_view method) = 0;
  /// For a program's or a kubelet's write, rename or removal; `path` is the node's.
  virtual std::optional<std::string> on_write(std::string_view node, std::string_view path) = 0;
  virtual std::optional<std::string> on_pull(std::string_view node, std::string_view image) = 0;
};

class Outside;

/// What the fakes run on.
class Platform {
 public:
  virtual ~Platform() = default;

  virtual const Features& features() const = 0;
  /// For what never crashes: the API server, the machines and their runtimes.
  virtual Executor& executor() = 0;
  virtual std::unique_ptr<Component> launch(ComponentSpec spec) = 0;

  /// How long the next message between two components takes.
  virtual Duration transit_time() = 0;
  virtual NodeFaults& faults() = 0;
  virtual std::uint64_t next_id() = 0;
  virtual void record(Record record) = 0;

  /// Null in a world of virtual time, which touches nothing real.
  virtual Outside* outside() { return nullptr; }
};

}  // namespace fauxlet::fakes

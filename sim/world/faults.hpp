#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/platform/platform.hpp"
#include "fauxlet/kube/request.hpp"
#include "sim/trace/trace.hpp"
#include "sim/world/registry.hpp"

namespace fauxlet::sim {

/// What a `fault` step asks for. An empty text matches anything.
struct Fault {
  enum class Target : std::uint8_t { Driver, Api, Watch, Write, Image };
  enum class Effect : std::uint8_t { Delay, Error, ClaimError, Omit, Conflict, LostReply, Crash, Reboot, Cut, Stale };

  Target target = Target::Driver;
  /// The driver, component, path or image; `*` is a wildcard.
  std::string subject;
  std::string node;
  /// A plugin's method, or an API verb; "write" stands for all that change something.
  std::string operation;
  /// A plural or a qualified name, alone or with "/subresource".
  std::string resource;
  /// An object's name, with or without its namespace; `*` is a wildcard.
  std::string object;

  Effect effect = Effect::Delay;
  std::string error;
  Duration delay{};
  /// How many changes a stale list lacks.
  std::size_t behind = 0;

  /// How many occasions to let pass first, and then how many to strike.
  std::int64_t after = 0;
  std::optional<std::int64_t> times;
  bool has_struck = false;
  /// The value of its step.
  Json written_as;
  /// If given, this is set when the fault strikes, and outlasts it.
  std::shared_ptr<bool> ever_struck;

  bool ends_component() const { return effect == Effect::Crash || effect == Effect::Reboot; }
};

/// The names by which a fault can pick a component: its own first, and for a container those of its program, its
/// system and the drivers that it serves.
using ComponentNames = std::vector<ComponentId>;

bool picks_component(std::string_view subject, const ComponentNames& names);
/// The object that a request is about. One that the server is to name is known by its `generateName`.
kube::Key object_of(const kube::Request& request);
/// True for a list that an API server may answer from a cache that is behind.
bool accepts_any_version(const kube::Request& request);

/// The faults in force. Of several that fit one occasion, the oldest strikes.
class Faults final : public fakes::NodeFaults {
 public:
  explicit Faults(std::function<void(FaultStruck)> on_strike) : on_strike_(std::move(on_strike)) {}

  /// An absent image fails a pull as a fault does, but it is a part of the cluster's normal state.
  ImageRegistry& registry() { return registry_; }

  void add(Fault fault);
  /// Ends the faults with the same target and subject, within the node, operation, resource and object if it names
  /// them.
  void clear(const Fault& like);
  bool empty() const { return faults_.empty(); }
  /// True if some fault has struck, and would again.
  bool any_active() const;

  fakes::CallFault on_call(std::string_view node, std::string_view driver, std::string_view method) override;
  std::optional<std::string> on_write(std::string_view node, std::string_view path) override;
  std::optional<std::string> on_pull(std::string_view node, std::string_view image) override;
  std::optional<Fault> on_request(const ComponentNames& component, const kube::Request& request);
  /// `initial` is true for an event that only tells what was there when the watch began.
  std::optional<Fault> on_watch_event(const ComponentNames& component, const kube::Resource& resource,
                                      const kube::WatchEvent& event, bool initial);
  /// For a list that accepts any version; the result has the effect Stale.
  std::optional<Fault> on_cached_list(const ComponentNames& component, const kube::Resource& resource);

 private:
  std::optional<Fault> strike(Fault::Target target, std::string_view occasion,
                              const std::function<bool(const Fault&)>& fits, const ComponentId& component = {});

  std::vector<Fault> faults_;
  ImageRegistry registry_;
  std::function<void(FaultStruck)> on_strike_;
};

}  // namespace fauxlet::sim

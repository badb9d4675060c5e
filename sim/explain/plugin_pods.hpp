#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "sim/explain/explanation.hpp"
#include "sim/explain/subject.hpp"

namespace fauxlet::sim::explain {

/// What is wrong with the pods of DRA drivers, device plugins and NRI plugins. Nothing in the API marks them, so they
/// are known by the folders of the node that they mount, or, in a paste, by their names.
class PluginPods {
 public:
  /// The evidence must outlive it.
  explicit PluginPods(const Evidence& evidence);

  /// Where the verdict is that a plugin is absent or silent, adds why, and puts the mending of that first.
  void add_cause_behind(const Subject& subject, const Chain& chain, LinkStatus& verdict);
  /// Adds why a DRA driver may have published nothing.
  void add_cause_behind(Symptom& symptom);
  /// A cause or a suspicion, if the NRI plugin of one of these drivers was away when the container was created.
  std::optional<LinkStatus> missed_by(const Subject& subject, const std::string& container,
                                      const std::vector<std::string>& drivers) const;

 private:
  enum class Role : std::uint8_t { Driver, DevicePlugin, Nri };

  struct Plugin {
    Role role = Role::Driver;
    kube::Pod pod;
  };
  struct Reasons {
    std::vector<Fact> facts;
    std::string fix;
  };

  static std::vector<Role> roles_of(const std::string& name, const Json& pod_spec);
  /// `name` is a driver's or a resource's; it and `node` may be empty.
  const Reasons& reasons(Role role, const std::string& name, const std::string& node);
  void add_ailing_pods(Role role, const std::string& name, const std::string& node, Reasons& reasons) const;
  void add_daemon_sets(Role role, Reasons& reasons) const;
  void add_wipe(const std::string& driver, Reasons& reasons) const;

  const Evidence& evidence_;
  /// By node; those without one are under "".
  std::map<std::string, std::vector<Plugin>> by_node_;
  std::map<std::tuple<Role, std::string, std::string>, Reasons> known_;
};

}  // namespace fauxlet::sim::explain

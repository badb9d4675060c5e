#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fakes/platform/records.hpp"
#include "fauxlet/cdi/registry.hpp"

namespace fauxlet::sim::explain {

/// What a kubelet holds of one claim.
struct HeldClaim {
  /// By driver, as long as it is prepared there.
  std::map<std::string, std::vector<fakes::PreparedDevice>> prepared;
  /// By driver, if its latest call to unprepare the claim failed.
  std::map<std::string, std::string> unprepare_errors;
};

/// A CDI spec that lies in a container's own file system.
struct StraySpec {
  fakes::ContainerRef container;
  std::string path;
};

/// An outside program whose latest run has ended in failure.
struct FailedProgram {
  fakes::ContainerRef container;
  int exit_code = 0;
  /// Why it could not start, or the most telling line of its log; may be empty.
  std::string last_words;
};

/// A file in a CDI directory.
struct SpecFile {
  std::string path;
  std::string version;
  std::vector<std::string> ids;
  /// Why no runtime would load it, or empty.
  std::string fault;
};

std::vector<SpecFile> spec_files_in(const Files& files, const std::vector<std::string>& directories);

/// How a node's runtime treats CDI.
struct RuntimeFacts {
  bool has_cdi = true;
  std::vector<std::string> spec_directories;
  std::string newest_spec_version;
};

/// What only the nodes know. The answers of this base class are those of a dump: none.
class NodeFacts {
 public:
  virtual ~NodeFacts() = default;

  /// None if that is not known, or no kubelet runs there.
  virtual std::optional<bool> registered(const std::string& /*node*/, const std::string& /*driver*/) const {
    return std::nullopt;
  }
  /// None if that is not known. Empty if the pod's kubelet holds nothing of the claim for it.
  virtual std::optional<HeldClaim> held(const kube::Pod& /*pod*/, const kube::ResourceClaim& /*claim*/) const {
    return std::nullopt;
  }
  /// As the latest CDI library would, over all directories that may hold specs.
  virtual std::optional<cdi::Resolution> resolve(const std::string& /*node*/, const std::string& /*id*/) const {
    return std::nullopt;
  }
  virtual std::vector<SpecFile> spec_files(const std::string& /*node*/) const { return {}; }
  virtual std::optional<RuntimeFacts> runtime(const std::string& /*node*/) const { return std::nullopt; }
  /// Those that were away when the container was created, and have not been told of it since.
  virtual std::optional<std::vector<std::string>> missed_nri_plugins(const kube::Pod& /*pod*/,
                                                                     const std::string& /*container*/) const {
    return std::nullopt;
  }
  virtual std::optional<StraySpec> stray_spec(const std::string& /*node*/, const std::string& /*id*/) const {
    return std::nullopt;
  }
  /// Of those that mount the kubelet's registration folder, as drivers do.
  virtual std::vector<FailedProgram> failed_plugins(const std::string& /*node*/) const { return {}; }
};

/// Copies of a node's CDI directories, in rising priority.
class CdiDirectories final : public NodeFacts {
 public:
  /// Throws InputError.
  explicit CdiDirectories(const std::vector<std::string>& directories);

  std::optional<cdi::Resolution> resolve(const std::string& /*node*/, const std::string& id) const override {
    return registry_.resolve(id);
  }
  std::vector<SpecFile> spec_files(const std::string& /*node*/) const override { return files_; }

 private:
  cdi::Registry registry_;
  std::vector<SpecFile> files_;
};

}  // namespace fauxlet::sim::explain

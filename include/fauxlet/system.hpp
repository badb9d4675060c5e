#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/core/process.hpp"

namespace fauxlet {

/// Code that stands behind a container image.
struct Builtin {
  /// For `programs: {IMAGE: {builtin: NAME}}`.
  std::string name;
  /// The image that runs it once its system is installed; `*` is a wildcard.
  std::string image;
  Program program;
  /// It only stands in for the image, so its exec probes and hooks succeed, as an inert container's do.
  bool stand_in = false;
};

/// Makes an admission plugin, given a component of the API server's own to read the cluster with.
using AdmissionFactory = std::function<std::unique_ptr<admission::Plugin>(Executor&, kube::Client&)>;

/// Something that a scenario's `install` step can put on a cluster.
struct System {
  std::string name;
  /// YAML documents, applied in order. The step ends when their Deployments and DaemonSets are ready, and its
  /// `args` go to the first container of the first of those.
  std::string_view manifests;
  std::vector<Builtin> builtins;
  /// May be empty.
  AdmissionFactory admission;
  /// The commands of the containers with these names are not meant to run in a simulation, so they get no note.
  std::vector<std::string> inert_containers;
};

}  // namespace fauxlet

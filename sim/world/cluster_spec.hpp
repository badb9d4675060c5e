#pragma once

#include <string>
#include <vector>

#include "fakes/host/node_spec.hpp"
#include "fakes/kubelet/kubelet.hpp"
#include "fakes/platform/component_id.hpp"
#include "fakes/platform/features.hpp"
#include "fakes/platform/platform.hpp"
#include "fakes/runtime/outside_program.hpp"
#include "fakes/runtime/runtime.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/system.hpp"
#include "sim/world/live_spec.hpp"

namespace fauxlet::sim {

/// A scripted DRA driver, CSI driver or device plugin.
struct PluginSpec {
  /// Driver or DevicePlugin.
  fakes::ComponentId::Kind kind = fakes::ComponentId::Kind::Driver;
  /// The driver's name, or the resource.
  std::string name;
  std::vector<std::string> nodes;
  bool running = true;
  bool has_device_class = false;
  Program program;
  /// What is created before it starts.
  std::vector<std::pair<kube::Resource, kube::Object>> objects;
  /// Its part that runs on no node; may be empty.
  std::function<Task<>(fakes::Platform&, Executor&, kube::Client&)> controller;

  /// The node is empty for all its instances.
  fakes::ComponentId on(const std::string& node) const { return fakes::ComponentId::of_plugin(kind, name, node); }
};

/// An entry of `programs` that leaves an image inert, and says how its containers end.
struct InertImage {
  std::string image;
  /// Without it they run until they are stopped, even in a hook.
  std::optional<fakes::runtime::InertExit> exit;
};

/// The cluster that a scenario starts with.
struct ClusterSpec {
  fakes::Features features;
  std::vector<fakes::host::NodeSpec> nodes;
  fakes::kubelet::ClaimAdmission claim_admission = fakes::kubelet::ClaimAdmission::None;
  /// These cannot be pulled until a step pushes them; `*` is a wildcard.
  std::vector<std::string> absent_images;
  std::vector<PluginSpec> plugins;
  /// In each, the longest pattern comes first.
  std::vector<Builtin> programs;
  std::vector<fakes::runtime::OutsideProgram> outside_programs;
  std::vector<InertImage> inert_images;
  std::vector<fakes::runtime::DeclaredUser> image_users;
  LiveSpec live;
};

}  // namespace fauxlet::sim

#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "fakes/kubelet/containers/container_starter.hpp"
#include "fakes/kubelet/containers/pod_files.hpp"
#include "fakes/kubelet/containers/prober.hpp"
#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/node/fit.hpp"
#include "fakes/kubelet/node/node_reporter.hpp"
#include "fakes/kubelet/plugins/device_manager.hpp"
#include "fakes/kubelet/plugins/dra_manager.hpp"
#include "fakes/kubelet/pods/observation.hpp"
#include "fakes/kubelet/pods/pod_plan.hpp"
#include "fakes/kubelet/pods/pod_sources.hpp"
#include "fakes/kubelet/status_writer.hpp"
#include "fakes/kubelet/volumes/volume_manager.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {

/// The parts of a kubelet that its pods share.
struct Managers {
  NodeReporter& node;
  DraManager& claims;
  DeviceManager& devices;
  SharedWatches& watches;
  VolumeManager& volumes;
};

/// Takes one pod from its admission to its deletion, one step at a time.
class PodWorker {
 public:
  PodWorker(Context& context, Managers managers, const kube::Pod& pod);

  /// Runs the pod, or fails it if admission refused it. Ends when the pod is gone.
  static Task<> run(std::shared_ptr<PodWorker> self, std::optional<PodRejection> refusal);

  kube::Pod pod() const { return writer_->object(); }
  /// Opens when the pod needs nothing of the node any more.
  Latch& stopped() { return stopped_; }

  void on_update(const kube::Pod& before, const kube::Pod& after);
  void on_removal();
  void on_runtime_change();
  void on_device_health_change();
  /// Stops the pod for good.
  void evict(PodRejection verdict);

 private:
  enum class Next : std::uint8_t { Wait, Again, End };

  Task<> keep_running();
  Task<Next> sync();
  Task<Next> carry_out(Plan plan);
  Task<bool> make_sandbox();
  Task<> terminate();
  Task<> reject(PodRejection refusal);
  Task<> confirm_deletion();

  bool must_end() const;
  void observe();
  void on_health_change();
  void on_volume_change();
  void publish();
  Json add_device_health(Json status) const;
  void write_status();
  void watch_deadline();
  PodInputs inputs() const;
  Duration grace_period(const Json& probe) const;
  Timer wake_after(Duration delay, Wait why);

  Context& context_;
  Managers managers_;
  std::shared_ptr<StatusWriter> writer_;
  PodSources sources_;
  PodFiles files_;
  ContainerStarter starter_;
  Prober prober_;

  Observation seen_;
  /// The kubelet's own parts of the status, as last published.
  Json status_;
  /// The status has changed since the last action, so the next one waits until it can have been seen.
  bool fresh_status_ = false;
  std::optional<PodRejection> verdict_;
  bool removed_ = false;
  int mount_failures_ = 0;

  Signal wake_;
  Latch stopped_;
  Timer retry_;
  Timer notice_;
  Timer refresh_;
  Timer deadline_;
};

}  // namespace fauxlet::fakes::kubelet

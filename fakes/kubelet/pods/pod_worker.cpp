#include "fakes/kubelet/pods/pod_worker.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "fakes/kubelet/containers/stopping.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fakes/kubelet/pods/device_health.hpp"
#include "fakes/kubelet/pods/pod_phase.hpp"
#include "fakes/kubelet/pods/pod_status.hpp"
#include "fakes/kubelet/pods/sandbox_checks.hpp"
#include "fakes/kubelet/pods/storage_limits.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kPrepareFailed("kubelet/prepare-failed", "A pod waits because its claims cannot be prepared");
const Probe kSandboxReplaced("kubelet/sandbox-replaced", "A pod gets a new sandbox after a reboot");

/// Changes to a pod's status alone, most of them the kubelet's own, are no reason to sync it.
bool calls_for_sync(const kube::Pod& before, const kube::Pod& after) {
  return before.spec() != after.spec() || before.labels() != after.labels() ||
         before.annotations() != after.annotations() || before.deleting() != after.deleting() ||
         before.finished() != after.finished() ||
         std::ranges::any_of(after.spec()["readinessGates"].items(), [&](const Json& gate) {
           const std::string& type = gate["conditionType"].str();
           return before.condition(type) != after.condition(type);
         });
}

}  // namespace

PodWorker::PodWorker(Context& context, Managers managers, const kube::Pod& pod)
    : context_(context),
      managers_(managers),
      writer_(std::make_shared<StatusWriter>(context, kube::kPods, pod)),
      sources_(context, managers.watches, {[this] { wake_.notify(); }, [this] { on_volume_change(); }}),
      files_(context, pod.uid()),
      starter_(context, managers.claims, managers.devices, files_),
      prober_(context, [this] { on_health_change(); }),
      status_(pod.status()),
      wake_(context.executor),
      stopped_(context.executor) {}

Task<> PodWorker::run(std::shared_ptr<PodWorker> self, std::optional<PodRejection> refusal) {
  if (refusal) {
    co_await self->reject(*refusal);
  } else {
    co_await self->keep_running();
    co_await self->terminate();
  }
  while (!self->removed_ && !self->pod().deleting()) co_await self->wake_.wait();
  co_await self->confirm_deletion();
  erase_pod(self->context_, self->pod().uid());
}

void PodWorker::on_update(const kube::Pod& before, const kube::Pod& after) {
  writer_->observe(after);
  if (calls_for_sync(before, after)) wake_.notify();
}

void PodWorker::on_removal() {
  removed_ = true;
  writer_->abandon();
  wake_.notify();
}

void PodWorker::on_runtime_change() {
  const runtime::PodState* state = context_.runtime.pod(pod().uid());
  if (state != nullptr && !notice_.active() && seen_.misses_an_end_in(*state))
    notice_ = wake_after(kExitNoticeTime, Wait::Work);
}

void PodWorker::on_device_health_change() {
  if (add_device_health(status_) != status_) wake_.notify();
}

void PodWorker::evict(PodRejection verdict) {
  verdict_ = std::move(verdict);
  wake_.notify();
}

Task<> PodWorker::keep_running() {
  const StorageLimits limits(context_, pod());
  while (!must_end()) {
    const Next next = co_await sync();
    if (next == Next::End) break;
    if (next == Next::Wait) co_await wake_.wait();
  }
  sources_.release();
  retry_.cancel();
  refresh_.cancel();
  deadline_.cancel();
}

Task<PodWorker::Next> PodWorker::sync() {
  retry_.cancel();
  refresh_.cancel();
  observe();
  publish();
  watch_deadline();
  if (must_end() || is_terminal(status_["phase"].str())) co_return Next::End;
  if (!sources_.load(pod())) co_return Next::Wait;
  const std::optional<MountedVolumes> mounted = managers_.volumes.mount(pod(), [this] { wake_.notify(); });
  if (!files_.set_up_volumes(inputs())) {
    retry_ = wake_after(kOperationBackOff.after(++mount_failures_), Wait::Retry);
    co_return Next::Wait;
  }

  if (!mounted) co_return Next::Wait;
  files_.adopt(*mounted);

  Plan plan = plan_pod(pod(), seen_);
  if (plan.finished) co_return Next::End;
  if (plan.idle()) co_return Next::Wait;
  if (std::exchange(fresh_status_, false)) co_await sleep(context_.executor, kSyncTime, Wait::Work);
  if (must_end()) co_return Next::End;
  co_return co_await carry_out(std::move(plan));
}

Task<PodWorker::Next> PodWorker::carry_out(Plan plan) {
  bool progress = plan.needs_sandbox || !plan.stops.empty();
  if (plan.needs_sandbox) {
    const bool made = co_await make_sandbox();
    if (!made) co_return Next::Wait;
    observe();
    plan = plan_pod(pod(), seen_);
  }
  for (const Plan::Stop& stop : plan.stops) {
    const Instance instance{pod(), stop.container, seen_.instance(stop.container)->id};
    co_await stop_instance(context_, instance, stop.message, grace_period(stop.probe));
  }

  const PodInputs around = inputs();
  if (const std::vector<std::string> missing = around.missing_pull_secrets(); !missing.empty()) {
    context_.events.warning(pod(), "FailedToRetrieveImagePullSecret",
                            "Unable to retrieve some image pull secrets (" + join(missing, ", ") +
                                "); attempting to pull the image may not succeed.");
  }
  for (const Json& container : plan.starts) {
    const ContainerStarter::Outcome started = co_await starter_.start(container, around, seen_);
    if (started) {
      seen_.failures.erase(container["name"].str());
      progress = true;
    } else {
      seen_.failures[container["name"].str()] = started.error();
    }
  }
  if (progress) co_return Next::Again;
  // As in Kubernetes, the status shows why only from the next sync on.
  retry_ = wake_after(jittered(context_.executor.random(), kSyncRetryPeriod), Wait::Retry);
  co_return Next::Wait;
}

Task<bool> PodWorker::make_sandbox() {
  int attempt = 0;
  if (!seen_.state.sandboxes.empty()) {
    attempt = seen_.state.sandboxes.back().attempt + 1;
    context_.executor.reach(kSandboxReplaced);
    context_.events.normal(pod(), "SandboxChanged", "Pod sandbox changed, it will be killed and re-created.");
  }
  const Result<> prepared = co_await managers_.claims.prepare(pod());
  if (!prepared) {
    context_.executor.reach(kPrepareFailed);
    context_.events.warning(
        pod(), "FailedPrepareDynamicResources",
        "Failed to prepare dynamic resources: prepare dynamic resources: " + prepared.error().message);
    // Kubernetes does not count this as a failed sync, so the next try is the periodic one.
    retry_ = wake_after(jittered(context_.executor.random(), kResyncPeriod), Wait::Retry);
    co_return false;
  }
  Result<> made = check_sandbox_config(inputs());
  if (made) {
    const auto id = co_await context_.runtime.run_sandbox(context_.executor, pod(), attempt);
    if (!id) made = id.error();
  }
  if (!made) {
    context_.events.warning(pod(), "FailedCreatePodSandBox", "Failed to create pod sandbox: " + made.error().message);
    retry_ = wake_after(jittered(context_.executor.random(), kSyncRetryPeriod), Wait::Retry);
  }
  co_return made.ok();
}

Task<> PodWorker::terminate() {
  const Duration grace = removed_ ? Duration(1s) : std::max<Duration>(grace_period(nullptr), 1s);
  while (true) {
    observe();
    prober_.wind_down();
    publish();
    if (std::exchange(fresh_status_, false)) co_await sleep(context_.executor, kSyncTime, Wait::Work);
    co_await stop_pod(context_, pod(), seen_, grace);
    const Result<> unprepared = co_await managers_.claims.unprepare(pod().uid());
    if (unprepared) break;
    context_.executor.log("cannot unprepare the claims of pod " + pod().key().str() + ": " +
                          unprepared.error().message);
    const Duration pause = jittered(context_.executor.random(), kSyncRetryPeriod);
    co_await wake_.wait_for(pause, Wait::Retry);
  }
  stopped_.open();
  observe();
  publish();
  co_await sleep(context_.executor, kTearDownTime, Wait::Work);
  co_await managers_.volumes.unmount(pod().uid());
  files_.tear_down_volumes();
}

Task<> PodWorker::reject(PodRejection refusal) {
  context_.events.warning(pod(), refusal.reason, refusal.message);
  refusal.message = "Pod was rejected: " + refusal.message;
  const bool begun_earlier = context_.runtime.pod(pod().uid()) != nullptr ||
                             managers_.claims.pods_with_claims().contains(pod().uid()) ||
                             managers_.volumes.holds(pod().uid());
  if (begun_earlier) {
    verdict_ = std::move(refusal);
    co_await terminate();
    co_return;
  }
  stopped_.open();
  status_ = rejected_status(pod(), refusal, context_.executor.now());
  write_status();
}

Task<> PodWorker::confirm_deletion() {
  co_await writer_->flushed();
  kube::DeleteOptions at_once;
  at_once.grace_period_seconds = 0;
  at_once.uid = pod().uid();
  for (int failures = 1; !removed_; ++failures) {
    const auto deleted = co_await context_.api.remove(kube::kPods, pod().key(), at_once);
    if (deleted || deleted.error().not_found()) break;
    co_await wake_.wait_for(kApiBackOff.after(failures), Wait::Retry);
  }
}

bool PodWorker::must_end() const { return removed_ || verdict_ || !pod().active(); }

void PodWorker::observe() {
  notice_.cancel();
  const runtime::PodState* state = context_.runtime.pod(pod().uid());
  seen_.state = state != nullptr ? *state : runtime::PodState();
  // A container that was created and not started is the half-done work of an earlier kubelet.
  std::erase_if(seen_.state.containers, [&](const runtime::ContainerStatus& container) {
    if (container.state == runtime::ContainerState::Created) context_.runtime.remove_container(container.id);
    return container.state == runtime::ContainerState::Created;
  });
  seen_.termination_messages.clear();
  for (const runtime::ContainerStatus& container : seen_.state.containers) {
    if (container.inert || container.state == runtime::ContainerState::Running) continue;
    std::string message = files_.termination_message(container);
    if (!message.empty()) seen_.termination_messages[container.id] = std::move(message);
  }
  prober_.follow(pod(), seen_);
}

// Published at once, since the worker may be in the middle of a long step.
void PodWorker::on_health_change() {
  publish();
  wake_.notify();
}

// Files are brought up to date by the periodic sync, which otherwise changes nothing and so is left out.
void PodWorker::on_volume_change() {
  if (!refresh_.active()) refresh_ = wake_after(context_.executor.random().between(1s, kResyncPeriod), Wait::Deadline);
}

void PodWorker::publish() {
  seen_.health = prober_.health();
  const kube::Pod current = pod();
  Json status = pod_status(
      {current, seen_, status_, context_.host.address(), context_.executor.now(), verdict_, stopped_.is_open()});
  status = add_device_health(std::move(status));
  fresh_status_ = fresh_status_ || status != status_;
  status_ = std::move(status);
  write_status();
}

Json PodWorker::add_device_health(Json status) const {
  return with_device_health(std::move(status), pod(), managers_.claims, managers_.devices,
                            context_.platform.features());
}

void PodWorker::write_status() {
  writer_->want([own = status_, stopped = stopped_.is_open()](const kube::Object& stored) {
    return merge_pod_status(stored.status(), own, stopped);
  });
}

void PodWorker::watch_deadline() {
  const Json limit = pod().spec()["activeDeadlineSeconds"];
  const auto started = limit.is_null() ? std::nullopt : parse_time(status_["startTime"].str());
  if (!started || is_terminal(status_["phase"].str())) return;
  const Duration left = *started + from_seconds(limit.integer()) - context_.executor.now();
  if (left > 0s) {
    deadline_ = wake_after(left, Wait::Deadline);
    return;
  }
  verdict_ =
      PodRejection{std::string(kDeadlineExceeded), "Pod was active on the node longer than the specified deadline"};
  context_.events.normal(pod(), verdict_->reason, verdict_->message);
}

PodInputs PodWorker::inputs() const {
  PodInputs around;
  around.pod = pod();
  around.host_ip = context_.host.address();
  if (seen_.sandbox() != nullptr) around.pod_ip = seen_.sandbox()->ip;
  around.allocatable = managers_.node.node().allocatable();
  sources_.fill(around);
  return around;
}

Duration PodWorker::grace_period(const Json& probe) const {
  const kube::Pod current = pod();
  const std::int64_t usual = current.spec()["terminationGracePeriodSeconds"].integer();
  const std::int64_t own = probe["terminationGracePeriodSeconds"].integer(usual);
  return from_seconds(current.metadata()["deletionGracePeriodSeconds"].integer(own));
}

Timer PodWorker::wake_after(Duration delay, Wait why) {
  return context_.executor.after(delay, why, [this] { wake_.notify(); });
}

}  // namespace fauxlet::fakes::kubelet

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "fakes/host/addresses.hpp"
#include "fakes/runtime/node_runtime.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {

namespace {

constexpr int kLostPower = 255;

}  // namespace

std::unique_ptr<Runtime> make_runtime(host::Host& host, ProgramLookup programs, std::span<const DeclaredUser> users) {
  return std::make_unique<NodeRuntime>(host, std::move(programs), users);
}

NodeRuntime::NodeRuntime(host::Host& host, ProgramLookup programs, std::span<const DeclaredUser> users)
    : host_(host),
      platform_(host.platform()),
      programs_(std::move(programs)),
      users_(users),
      specs_(host.disk(), host.spec().runtime),
      nri_(host, nri_hooks()),
      power_(host.on_power([this](bool powered) { on_power(powered); })) {
  if (host.powered()) nri_.listen();
}

Task<> NodeRuntime::transit(Executor& caller) { return sleep(caller, platform_.transit_time(), Wait::Transit); }

void NodeRuntime::on_power(bool powered) {
  if (powered) {
    nri_.listen();
    return;
  }
  for (const auto& [uid, pod] : pods_) {
    for (const SandboxStatus& sandbox : pod.sandboxes) shut_sandbox(sandbox.id, kLostPower);
  }
}

Subscription NodeRuntime::on_change(Executor& executor, std::function<void(const std::string&)> handler) {
  auto subscription = Subscription::open();
  std::erase_if(watchers_, [](const auto& watcher) { return !watcher.active(); });
  watchers_.emplace_back(executor, subscription, std::move(handler));
  return subscription;
}

void NodeRuntime::announce(const std::string& pod_uid) const {
  for (const auto& watcher : watchers_) watcher.tell(pod_uid);
}

const PodState* NodeRuntime::pod(std::string_view uid) const {
  const auto found = pods_.find(uid);
  return found == pods_.end() ? nullptr : &found->second;
}

std::vector<const PodState*> NodeRuntime::pods() const {
  std::vector<const PodState*> all;
  for (const auto& [uid, pod] : pods_) all.push_back(&pod);
  return all;
}

Task<Result<>> NodeRuntime::pull_image(Executor& caller, std::string image) {
  co_await transit(caller);
  if (const auto failure = platform_.faults().on_pull(host_.name(), image)) {
    co_return Error{fmt::format("failed to pull and unpack image {}: {}", quote(image), *failure)};
  }
  images_.insert(std::move(image));
  co_return Result<>();
}

Result<std::string> NodeRuntime::free_pod_address() {
  for (std::uint32_t tried = 0; tried < host::kPodAddresses; ++tried) {
    std::string address = host::pod_address(host_.spec().number, addresses_given_++);
    if (addresses_in_use_.insert(address).second) return address;
  }
  return Error{"failed to setup network for sandbox: no IP addresses available in range set"};
}

Task<Result<std::string>> NodeRuntime::run_sandbox(Executor& caller, kube::Pod pod, int attempt) {
  co_await transit(caller);
  if (!host_.powered()) co_return Error{"the runtime is not running"};
  const auto address = pod.host_network() ? Result<std::string>(host_.address()) : free_pod_address();
  if (!address) co_return address.error();

  std::string id = platform_.executor().random().hex(64);
  PodState& state = pods_[pod.uid()];
  state.key = pod.key();
  state.uid = pod.uid();
  state.sandboxes.push_back({id, attempt, true, *address, platform_.executor().now()});
  sandboxes_[id] = {pod, pod.host_network() ? host_.network() : std::make_shared<host::Network>(*address)};
  announce(state.uid);
  const Result<> agreed = co_await run_sandbox_through_nri(caller, id);
  if (!agreed) co_return agreed.error();
  co_return id;
}

SandboxStatus* NodeRuntime::sandbox_status(const std::string& id) {
  const auto sandbox = sandboxes_.find(id);
  if (sandbox == sandboxes_.end()) return nullptr;
  return &*std::ranges::find(pods_.at(sandbox->second.pod.uid()).sandboxes, id, &SandboxStatus::id);
}

Result<> NodeRuntime::check_sandbox_ready(const std::string& id) {
  const SandboxStatus* status = sandbox_status(id);
  if (status == nullptr) return Error{fmt::format("failed to find sandbox id {}: not found", quote(id))};
  if (!status->ready) return Error{fmt::format("sandbox container {} is not running", quote(id))};
  return {};
}

std::vector<std::string> NodeRuntime::containers_in(const std::string& sandbox_id) const {
  std::vector<std::string> ids;
  for (const ContainerStatus& container : pods_.at(sandboxes_.at(sandbox_id).pod.uid()).containers) {
    if (container.sandbox_id == sandbox_id) ids.push_back(container.id);
  }
  return ids;
}

void NodeRuntime::shut_sandbox(const std::string& id, int exit_code) {
  SandboxStatus* status = sandbox_status(id);
  if (status == nullptr || !std::exchange(status->ready, false)) return;
  addresses_in_use_.erase(status->ip);
  for (const std::string& container : containers_in(id)) exit(container, exit_code);
  tell_nri(plugin::NriEvent::StopPodSandbox, id);
  sandboxes_.at(id).real_network.reset();
  announce(sandboxes_.at(id).pod.uid());
}

Task<> NodeRuntime::stop_sandbox(Executor& caller, std::string id) {
  co_await transit(caller);
  shut_sandbox(id, kKilled);
}

void NodeRuntime::remove_sandbox(const std::string& id) {
  if (!sandboxes_.contains(id)) return;
  shut_sandbox(id, kKilled);
  for (const std::string& container : containers_in(id)) remove_container(container);
  tell_nri(plugin::NriEvent::RemovePodSandbox, id);

  // `id` may be a part of what is erased.
  const auto sandbox = sandboxes_.extract(id);
  const auto pod = pods_.find(sandbox.mapped().pod.uid());
  std::erase_if(pod->second.sandboxes, [&](const SandboxStatus& status) { return status.id == sandbox.key(); });
  if (pod->second.sandboxes.empty()) pods_.erase(pod);
}

Task<Result<HttpResponse>> NodeRuntime::http(Executor& caller, std::string pod_uid, int port, HttpRequest request,
                                             Duration timeout) {
  const Sandbox* sandbox = ready_sandbox(pod_uid);
  if (sandbox == nullptr) co_return Error{"connect: no route to host"};
  if (has_real_port(pod_uid, port)) {
    const RealCall real = real_call(caller, *sandbox, port, timeout);
    auto response = co_await call_real_http(real, std::move(request));
    co_return response;
  }
  const host::PortCall call{&platform_, &caller, sandbox->network, port, timeout};
  auto response = co_await host::call_http(call, std::move(request));
  co_return response;
}

}  // namespace fauxlet::fakes::runtime

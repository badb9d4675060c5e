#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fakes/host/watcher.hpp"
#include "fakes/runtime/container.hpp"
#include "fakes/runtime/nri_hub.hpp"
#include "fakes/runtime/real_probes.hpp"
#include "fakes/runtime/runtime.hpp"
#include "fakes/runtime/spec_cache.hpp"

namespace fauxlet::fakes::runtime {

class HookRun;

/// Its pods and images are in pods.cpp, its containers in containers.cpp, NRI in nri_events.cpp, and what only outside
/// programs need in outside_containers.cpp.
class NodeRuntime final : public Runtime {
 public:
  NodeRuntime(host::Host& host, ProgramLookup programs, std::span<const DeclaredUser> users);

  Task<Result<std::string>> run_sandbox(Executor& caller, kube::Pod pod, int attempt) override;
  Task<> stop_sandbox(Executor& caller, std::string id) override;
  void remove_sandbox(const std::string& id) override;
  bool has_image(std::string_view image) const override { return images_.contains(image); }
  Task<Result<>> pull_image(Executor& caller, std::string image) override;
  std::optional<ImageUser> image_user(std::string_view image) const override { return find_image_user(users_, image); }
  const PodState* pod(std::string_view uid) const override;
  std::vector<const PodState*> pods() const override;
  Subscription on_change(Executor& executor, std::function<void(const std::string&)> handler) override;
  Task<Result<HttpResponse>> http(Executor& caller, std::string pod_uid, int port, HttpRequest request,
                                  Duration timeout) override;

  Task<Result<std::string>> create_container(Executor& caller, std::string sandbox_id, ContainerConfig config) override;
  Task<Result<>> start_container(Executor& caller, std::string id) override;
  Task<> stop_container(Executor& caller, std::string id, Duration grace) override;
  void remove_container(const std::string& id) override;
  Task<Result<>> probe(Executor& caller, std::string container_id, ProbeRequest request) override;
  void blame(const std::string& id, std::string how, const Error& last_probe) override;
  std::set<std::string> nri_plugins() const override { return nri_.connected(); }
  void hang_up_on_nri_plugins() override { nri_.hang_up(); }
  bool end_container(const std::string& id, int code) override;
  std::string log(const std::string& container_id) const override;
  Result<Subscription> read_log(const std::string& container_id, bool follow, LogReader reader) override;
  Result<std::unique_ptr<ExecSession>> exec(const std::string& container_id, ExecRequest request) override;
  Result<std::unique_ptr<ExecSession>> attach(const std::string& container_id, ExecRequest request) override;
  bool has_real_port(std::string_view pod_uid, int port) const override;
  Result<wire::Descriptor> connect(std::string_view pod_uid, int port) override;
  Result<wire::Descriptor> connect_inside(std::string_view pod_uid, int port) override;
  std::shared_ptr<host::Network> network_at(std::string_view address) const override;
  const host::FileView* files(const std::string& container_id) override;

 private:
  static constexpr int kKilled = 137;
  static constexpr int kCouldNotStart = 128;

  Task<> transit(Executor& caller);
  void announce(const std::string& pod_uid) const;
  void on_power(bool powered);
  Result<std::string> free_pod_address();
  SandboxStatus* sandbox_status(const std::string& id);
  Result<> check_sandbox_ready(const std::string& id);
  void shut_sandbox(const std::string& id, int exit_code);
  std::vector<std::string> containers_in(const std::string& sandbox_id) const;

  ContainerStatus* container_status(const std::string& id);
  void begin_creation(const std::string& sandbox_id, ContainerConfig config, const Promise<Result<std::string>>& done);
  Result<std::string> finish_creation(Container& container);
  Error refuse(Container& container, const Error& error);
  void launch(Container& container);
  void exit_by_itself(const std::string& id, int code);
  void exit(const std::string& id, int code);
  Task<Result<>> begin_probe(Executor& caller, const ContainerStatus& container, ProbeRequest request);

  NriHub::Hooks nri_hooks();
  plugin::NriContainer describe_for_nri(const Container& container, const ContainerStatus& status) const;
  void create_through_nri(const std::shared_ptr<Container>& container, const Promise<Result<std::string>>& done);
  /// Both give the refusal of a plugin, and have undone what it refused.
  Task<Result<>> run_sandbox_through_nri(Executor& caller, std::string id);
  Task<Result<>> start_through_nri(Executor& caller, std::string id);
  /// `id` is that of a sandbox or a container, as befits the event.
  void tell_nri(plugin::NriEvent event, const std::string& id);
  void update_container(const plugin::ContainerUpdate& update);

  Result<> make_real_network(Sandbox& sandbox, sandbox::SandboxManager& sandboxes);
  void launch_outside(Container& container);
  /// Returns the error as the kubelet gets it.
  Error fail_start(const std::string& id, const Error& error);
  void kill_for_memory(const std::string& id, std::int64_t used_bytes);
  void run_stop_hooks(const Container& container);
  bool under_debugger(const std::string& container_id) const;
  void show_cpuset(const Container& container);
  /// Copies the CDI specs that an outside program has written into its own root to the container's view.
  static void fetch_stray_specs(Container& container);
  const Sandbox* ready_sandbox(std::string_view pod_uid) const;
  RealCall real_call(Executor& caller, const Sandbox& sandbox, int port, Duration timeout) const;

  host::Host& host_;
  Platform& platform_;
  ProgramLookup programs_;
  std::span<const DeclaredUser> users_;
  SpecCache specs_;
  NriHub nri_;
  /// The node's own; null until an outside program runs here.
  std::shared_ptr<sandbox::RealNetwork> real_network_;
  std::set<std::string, std::less<>> images_;
  std::map<std::string, PodState, std::less<>> pods_;
  std::map<std::string, Sandbox> sandboxes_;
  std::map<std::string, Container> containers_;
  /// By the ID of a container, which may be gone before they end.
  std::map<std::string, std::shared_ptr<HookRun>> stop_hooks_;
  std::set<std::string> addresses_in_use_;
  std::uint32_t addresses_given_ = 0;
  std::vector<host::Watcher<std::string>> watchers_;
  Subscription power_;
};

}  // namespace fauxlet::fakes::runtime

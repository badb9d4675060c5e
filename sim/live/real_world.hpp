#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/apiserver/http/front.hpp"
#include "fakes/platform/outside.hpp"
#include "sim/live/cluster_network.hpp"
#include "sim/live/kubeconfig.hpp"
#include "sim/live/live_spec.hpp"
#include "sim/live/private_folder.hpp"
#include "sim/live/webhook_caller.hpp"
#include "src/wire/http/server.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::sim {

class Cluster;

/// All that is real about a live world. Nothing is made, bound or written before it is first needed.
class RealWorld final : public fakes::Outside {
 public:
  explicit RealWorld(LiveSpec spec) : spec_(std::move(spec)) {}

  wire::Reactor& reactor() override { return reactor_; }
  Result<std::string> folder() override;
  bool runs_programs() const override { return spec_.runs_programs; }
  const std::string& ca_pem() override { return authority().certificate; }
  Result<std::shared_ptr<void>> serve_api(int listening_descriptor) override;
  Result<std::string> token_for(const kube::Object& pod, const std::string& container) override;
  void note_activity() override { stirred_ = std::chrono::steady_clock::now(); }
  Subscription keep_busy() override;

  /// The API is served from `surround` until `withdraw`, which is for when the world's loop has shut down.
  void attach(Cluster& cluster);
  void withdraw();

  /// Serves the API where the spec says, and tells an administrator how to reach it.
  Result<Access> access();
  /// The path of a kubeconfig for that, in the private folder.
  Result<std::string> kubeconfig();
  ClusterNetwork& network() { return *network_; }
  WebhookCaller& webhooks() { return webhooks_; }

  /// How much longer nothing outside must act before the world counts as quiet; zero if it is.
  Duration until_quiet();
  /// How many requests have come from beyond the cluster's pods.
  std::uint64_t requests_from_users() const { return requests_from_users_; }

 private:
  const wire::tls::KeyPair& authority();
  Result<std::shared_ptr<wire::tls::Context>> server_tls();
  Result<std::shared_ptr<wire::http::Server>> start_server(wire::Descriptor listener, bool for_users);
  void forget_finished_work();

  LiveSpec spec_;
  std::unique_ptr<PrivateFolder> folder_;
  wire::Reactor reactor_;
  Cluster* cluster_ = nullptr;
  std::optional<wire::tls::KeyPair> authority_;
  std::shared_ptr<wire::tls::Context> tls_;
  std::optional<ClusterNetwork> network_;
  std::optional<fakes::apiserver::http::Front> front_;
  std::shared_ptr<wire::http::Server> users_server_;
  WebhookCaller webhooks_{reactor_};

  std::chrono::steady_clock::time_point stirred_;
  std::vector<Subscription::Token> busy_;
  std::uint64_t requests_from_users_ = 0;
};

}  // namespace fauxlet::sim

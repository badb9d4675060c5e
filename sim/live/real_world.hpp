#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/apiserver/http/front.hpp"
#include "sim/clock/live_pace.hpp"
#include "sim/live/cluster_network.hpp"
#include "sim/live/kubeconfig.hpp"
#include "sim/live/private_folder.hpp"
#include "sim/live/webhook_caller.hpp"
#include "sim/world/exterior.hpp"
#include "sim/world/live_spec.hpp"
#include "src/wire/http/server.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::sim {

class Cluster;

/// All that is real about a live world. Nothing is made, bound or written before it is first needed.
class RealWorld final : public Exterior {
 public:
  explicit RealWorld(LiveSpec spec);

  wire::Reactor& reactor() override { return reactor_; }
  Result<std::string> folder() override;
  bool runs_programs() const override { return spec_.runs_programs; }
  const std::string& ca_pem() override { return authority().certificate; }
  Result<std::shared_ptr<void>> serve_api(int listening_descriptor) override;
  Result<std::string> token_for(const kube::Object& pod, const std::string& container) override;
  void note_activity() override { pace_->note_activity(); }
  Subscription keep_busy() override { return pace_->keep_busy(); }

  LivePace& pace() override { return *pace_; }
  void attach(Cluster& cluster) override;
  void withdraw() override;
  Task<Result<HttpResponse>> post_review(Executor& caller, WebhookServer server, HttpRequest request,
                                         Duration limit) override;
  std::string admin_token() override { return front_->tokens().admin(); }
  std::uint64_t requests_from_users() const override { return requests_from_users_; }

  /// Why the run is on the wall clock though the virtual one was wanted; empty otherwise.
  const std::string& clock_refusal() const { return clock_refusal_; }
  /// Serves the API where the spec says, and tells an administrator how to reach it.
  Result<Access> access();
  /// The path of a kubeconfig for that, in the private folder.
  Result<std::string> kubeconfig();
  fakes::apiserver::http::Front& front() { return *front_; }
  ClusterNetwork& network() { return *network_; }

 private:
  const wire::tls::KeyPair& authority();
  Result<std::shared_ptr<wire::tls::Context>> server_tls();
  Result<std::shared_ptr<wire::http::Server>> start_server(wire::Descriptor listener, bool for_users);

  LiveSpec spec_;
  std::unique_ptr<PrivateFolder> folder_;
  wire::Reactor reactor_;
  std::unique_ptr<LivePace> pace_;
  std::string clock_refusal_;
  Cluster* cluster_ = nullptr;
  std::optional<wire::tls::KeyPair> authority_;
  std::shared_ptr<wire::tls::Context> tls_;
  std::optional<ClusterNetwork> network_;
  std::optional<fakes::apiserver::http::Front> front_;
  std::shared_ptr<wire::http::Server> users_server_;
  WebhookCaller webhooks_{reactor_};

  std::uint64_t requests_from_users_ = 0;
};

}  // namespace fauxlet::sim

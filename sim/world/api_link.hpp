#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "fakes/apiserver/http/route.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/kube/client.hpp"
#include "sim/executor/virtual_executor.hpp"
#include "sim/world/delays.hpp"
#include "sim/world/faults.hpp"

namespace fauxlet::sim {

class World;

/// A component's way to the API server, with its seeded delays, its faults and its entries in the trace. Linked code
/// uses it as a Client, and the HTTP front uses it as the Route of an outside program.
class ApiLink final : public kube::Client, public fakes::apiserver::http::Route {
 public:
  using Answer = kube::ApiResult<kube::Response>;

  struct Identity {
    ComponentNames names;
    /// These two are for a Client, since a request over HTTP brings its own.
    kube::User user;
    std::string agent;
  };

  /// Answers and events arrive on `executor`, and nothing is sent once that has crashed.
  ApiLink(World& world, VirtualExecutor& executor, Identity identity);

  Task<Answer> send(kube::Request request) override;
  Subscription watch(kube::Request request, kube::WatchHandler handler) override;
  Task<kube::ApiResult<kube::Discovery>> discover() override;
  Subscription watch_if_unused(const kube::Resource& resource, const std::string& ns, const kube::Selection& selection,
                               const kube::WatchHandler& handler) override;

  Task<Answer> send(kube::Request request, kube::User user) override;
  void watch(const kube::Request& request, const kube::User& user, Subscription::Token token,
             kube::WatchHandler handler) override;
  void note_refusal(const kube::Request& request, const kube::ApiError& refusal) override;

 private:
  struct Stream;
  struct Message {
    kube::Request request;
    /// None for the link's own.
    std::optional<kube::User> user;
  };
  /// A request is large, and each coroutine or callback that held it would move it twice.
  using SharedMessage = std::shared_ptr<Message>;

  const fakes::ComponentId& id() const { return id_; }
  const kube::User& user_of(const Message& message) const { return message.user ? *message.user : identity_.user; }

  std::optional<Fault> fault_on(const kube::Request& request);
  void make_stale(kube::Request& list);
  Task<Answer> post(SharedMessage message);
  Task<> serve(SharedMessage message, Promise<Answer> reply);
  void post_watch(SharedMessage message, Subscription::Token token, kube::WatchHandler handler);
  std::shared_ptr<Stream> make_stream(const kube::Resource& resource, Subscription::Token token,
                                      kube::WatchHandler handler);
  void open(const Message& message, const std::shared_ptr<Stream>& stream, const std::optional<Fault>& fault);
  void forward(const std::shared_ptr<Stream>& stream, const kube::WatchEvent& event);
  void enqueue(const std::shared_ptr<Stream>& stream, kube::WatchEvent event, Duration lag);

  World& world_;
  VirtualExecutor& executor_;
  fakes::ComponentId id_;
  Identity identity_;
  /// Tells this link's delays from those of other components, and of this one's other lives.
  std::string stream_name_;
  Delays delays_;
  int watches_ = 0;
  /// By qualified name, the resources whose list was stale, and when their next watch may catch up.
  std::map<std::string, Time> stale_until_;
};

}  // namespace fauxlet::sim

#include "fakes/apiserver/api_server.hpp"

#include <utility>

#include "fakes/apiserver/backend.hpp"
#include "fakes/apiserver/bootstrap.hpp"
#include "fakes/apiserver/kinds/signing_request.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/conversion.hpp"
#include "fakes/apiserver/verbs/ephemeral_containers.hpp"
#include "fakes/apiserver/verbs/forms.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

using kube::Verb;

bool is_unmodelled_subresource(const kube::Resource& resource, std::string_view name) {
  if (!resource.group.empty()) return false;
  if (resource != kube::kPods) return name == "proxy";
  return name == "log" || name == "exec" || name == "attach" || name == "portforward" || name == "proxy" ||
         name == "resize";
}

kube::ApiResult<> check_route(Platform& platform, const Served& served, const kube::Request& request) {
  const Verb verb = request.verb;
  const std::string& part = request.subresource;
  bool allowed = false;
  if (part.empty() && served.read_only) {
    allowed = verb == Verb::Get || verb == Verb::List;
  } else if (part.empty()) {
    allowed =
        served.stored ? verb != Verb::DeleteCollection || served.resource != kube::kNamespaces : verb == Verb::Create;
  } else if ((part == "status" && served.has_status) || (part == "scale" && served.scale) ||
             (part == kApprovalSubresource && served.resource == kSigningRequests) ||
             (part == kEphemeralContainersSubresource && served.resource == kube::kPods)) {
    allowed = verb == Verb::Get || verb == Verb::Update || verb == Verb::Patch;
  } else if (((part == "binding" || part == "eviction") && served.resource == kube::kPods) ||
             (part == "token" && served.resource == kube::kServiceAccounts)) {
    allowed = verb == Verb::Create;
  } else if (part == "finalize" && served.resource == kube::kNamespaces) {
    allowed = verb == Verb::Update;
  } else if (is_unmodelled_subresource(served.resource, part)) {
    return refusal::not_modelled(platform, served.resource.plural + "/" + part);
  } else {
    return refusal::no_such_path();
  }
  if (allowed) return {};
  return refusal::wrong_method();
}

/// Finds what serves the request, if the user may make it.
kube::ApiResult<> open_call(Call& call) {
  auto& [backend, request, user, served, warnings] = call;
  served = backend.catalog.find(request.resource);
  if (served && !served->resource.namespaced) request.key.ns.clear();
  if (const auto allowed = authorize(backend.store, user, request); !allowed) return allowed.error();
  if (!served) return refusal::no_such_path();
  if (const auto routed = check_route(backend.platform, *served, request); !routed) return routed.error();
  if (needs_standing_objects(request, user)) provide_standing_objects(backend);
  if (!served->warning.empty()) warnings.push_back(served->warning);
  return {};
}

Task<Answer> answer_at_once(Call& call, Answer (*verb)(Call&)) { co_return verb(call); }

Task<Answer> dispatch(Call& call) {
  const Verb verb = call.request.verb;
  if (verb == Verb::Get) return answer_at_once(call, get);
  if (verb == Verb::List) return answer_at_once(call, list);
  if (verb == Verb::Update || verb == Verb::Patch) return update(call);
  if (verb == Verb::Delete) return remove(call);
  if (verb == Verb::DeleteCollection) return remove_collection(call);
  if (verb == Verb::Watch) {
    return answer_at_once(call, [](Call&) -> Answer { return refusal::bad_request("a watch has no single answer"); });
  }

  const std::string& part = call.request.subresource;
  if (!call.served->custom && (part == "binding" || call.served->resource.plural == "bindings")) return bind(call);
  if (part == "eviction") return evict(call);
  if (part == "token") return answer_at_once(call, request_token);
  return call.served->stored ? create(call) : answer_at_once(call, review);
}

/// A call is large, and a coroutine that took it by value would move it twice.
Task<Answer> answer_call(std::unique_ptr<Call> call) {
  if (const kube::ApiResult<> opened = open_call(*call); !opened) co_return opened.error();
  Answer answer = co_await dispatch(*call);
  if (!answer || !call->served->conversion) co_return answer;
  co_return co_await convert_response(*call, *std::move(answer));
}

std::optional<kube::Resource> resource_of(const ServedPointer& served) {
  if (!served) return std::nullopt;
  return served->resource;
}

}  // namespace

ApiServer::ApiServer(Platform& platform) : backend_(std::make_unique<Backend>(platform)) { bootstrap(*backend_); }

ApiServer::~ApiServer() = default;

Task<kube::ApiResult<kube::Response>> ApiServer::handle(const kube::Request& request, const kube::User& user) {
  return answer_call(std::unique_ptr<Call>(new Call{*backend_, request, user}));
}

bool ApiServer::is_unused(const kube::Resource& resource) const {
  const ServedPointer served = backend_->catalog.find(resource);
  return served && !served->custom && served->stored && backend_->store.is_unused(served->stored_as);
}

void ApiServer::before_first_write(const kube::Resource& resource, Subscription::Token token, Callback callback) {
  backend_->store.before_first_write(backend_->catalog.find(resource)->stored_as, std::move(token),
                                     std::move(callback));
}

void ApiServer::watch(const kube::Request& request, const kube::User& user, Subscription::Token token,
                      kube::WatchHandler handler) {
  if (!token.active()) return;
  Call call{*backend_, request, user};
  call.request.verb = Verb::Watch;
  kube::ApiResult<> started = open_call(call);
  if (started && call.served->conversion) handler = converting_handler(call, token, std::move(handler));
  if (started) started = start_watch(call, std::move(token), handler);
  if (!started) handler({kube::WatchEvent::Type::Error, kube::Object(started.error().to_status())});
}

kube::Discovery ApiServer::discovery() const {
  kube::Discovery discovery{backend_->platform.features().minor_version(), {}};
  for (const ServedPointer& served : backend_->catalog.all()) {
    // Events are listed once, in the core group.
    if (!served->stored || served->read_only || served->resource != served->stored_as) continue;
    if (!served->custom && served->resource.version != served->stored_as.version) continue;
    if (discovery.resources.empty() || discovery.resources.back() != served->resource) {
      discovery.resources.push_back(served->resource);
    }
  }
  return discovery;
}

kube::Object ApiServer::peek(const kube::Resource& resource, const kube::Key& key) const {
  const ServedPointer served = backend_->catalog.find(resource);
  const kube::Object stored = served ? backend_->store.find(served->stored_as, key) : kube::Object();
  return stored ? kube::Object(in_served_version(*served, stored.json())) : stored;
}

std::vector<kube::Object> ApiServer::peek_all(const kube::Resource& resource) const {
  const ServedPointer served = backend_->catalog.find_in_any_version(resource);
  if (!served) return {};
  std::vector<kube::Object> objects = backend_->store.all(served->stored_as, "");
  for (kube::Object& object : objects) object.edit() = in_served_version(*served, object.json());
  return objects;
}

void ApiServer::touch(const kube::Resource& resource, const kube::Key& key) {
  const ServedPointer served = backend_->catalog.find(resource);
  if (!served) return;
  if (Revision present = backend_->store.of(served->stored_as).find(key))
    backend_->store.put(served->stored_as, std::move(present));
}

std::uint64_t ApiServer::version_before(const kube::Resource& resource, std::size_t changes) const {
  const ServedPointer served = backend_->catalog.find(resource);
  return served ? backend_->store.of(served->stored_as).version_before(changes) : backend_->store.version();
}

std::optional<kube::Resource> ApiServer::find_resource(std::string_view name) const {
  return resource_of(backend_->catalog.find_by_name(name));
}

std::optional<kube::Resource> ApiServer::find_resource(std::string_view api_version, std::string_view kind) const {
  return resource_of(backend_->catalog.find_by_kind(api_version, kind));
}

void ApiServer::prepare_to_peek(const kube::Resource& resource) const {
  if (has_standing_objects(resource)) provide_standing_objects(*backend_);
}

void ApiServer::configure(Settings settings) {
  backend_->settings = std::move(settings);
  follow_service_range(*backend_);
}

void ApiServer::add_plugin(std::shared_ptr<admission::Plugin> plugin) {
  backend_->plugins.push_back(std::move(plugin));
}

void ApiServer::set_webhook_transport(WebhookTransport transport) {
  backend_->webhook_transport = std::move(transport);
}

}  // namespace fauxlet::fakes::apiserver

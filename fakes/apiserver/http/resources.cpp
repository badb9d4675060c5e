#include "fakes/apiserver/http/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "fakes/apiserver/http/bodies.hpp"
#include "fakes/apiserver/http/containers.hpp"
#include "fakes/apiserver/http/offers.hpp"
#include "fakes/apiserver/http/options.hpp"
#include "fakes/apiserver/http/shapes.hpp"
#include "fakes/apiserver/http/watch.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

std::optional<kube::Verb> verb_of(const Visit& visit, const ApiPath& path) {
  using kube::Verb;
  const std::string& method = visit.http().method;
  const bool named = !path.key.name.empty();
  if (method == "GET" || method == "HEAD" || (method == "OPTIONS" && path.subresource == "proxy")) {
    if (path.watches || (!named && visit.flag("watch"))) return Verb::Watch;
    return named ? Verb::Get : Verb::List;
  }
  if (path.watches) return std::nullopt;
  if (method == "POST") return Verb::Create;
  if (method == "PUT") return Verb::Update;
  if (method == "PATCH") return Verb::Patch;
  if (method == "DELETE") return named ? Verb::Delete : Verb::DeleteCollection;
  return std::nullopt;
}

/// What authorisation needs.
kube::Request outline_request(const Visit& visit, ApiPath& path, kube::Verb verb, const ServedPointer& served) {
  kube::Request request{.verb = verb,
                        .resource = served ? served->resource : path.resource,
                        .key = path.key,
                        .subresource = path.subresource,
                        .managed_fields = true};
  if (verb == kube::Verb::Watch && !path.key.name.empty()) {
    request.selection.fields = "metadata.name=" + std::exchange(request.key.name, "");
  } else if (path.key.name.empty()) {
    request.selection.fields = visit.query().get("fieldSelector");
  }
  if (request.resource.group == "events.k8s.io") {
    std::string& fields = request.selection.fields;
    fields =
        replace_all(replace_all(fields, "regarding.", "involvedObject."), "reportingController", "reportingComponent");
  }
  if (request.key.name.empty()) request.selection.labels = visit.query().get("labelSelector");
  return request;
}

bool offers_subresource(const Served& served, const std::string& name) {
  if (name.empty() || (name == "status" && served.has_status)) return true;
  return std::ranges::any_of(offers_of(served), [&](const Offer& offer) { return offer.subresource == name; });
}

kube::ApiResult<> check_path(const ApiPath& path, const Served& served, kube::Verb verb) {
  using kube::Verb;
  const bool named = !path.key.name.empty();
  const bool lacks_namespace = served.resource.namespaced && path.key.ns.empty();
  if ((lacks_namespace && named) || (!served.resource.namespaced && !path.key.ns.empty()) ||
      (path.has_tail && path.subresource != "proxy")) {
    return refusal::no_such_path();
  }
  const bool fits = verb == Verb::Create ? !named || !path.subresource.empty()
                                         : named || (verb != Verb::Update && verb != Verb::Patch);
  if (!fits || (lacks_namespace && verb != Verb::List && verb != Verb::Watch)) return refusal::wrong_method();
  for (const std::string* segment : {&path.key.ns, &path.key.name}) {
    if (*segment == "." || *segment == ".." || contains(*segment, "%")) {
      return refusal::bad_request(fmt::format("Name parameter invalid: {}", quote(*segment)));
    }
  }
  return {};
}

kube::ApiResult<> complete_request(Visit& visit, const Served& served, kube::Request& request) {
  kube::ApiResult<Wanted> wanted = negotiate(visit.header("Accept"));
  if (!wanted) return wanted.error();
  visit.wanted = *std::move(wanted);
  if (auto fits = check_shape(visit, request.verb); !fits) return fits;
  const auto duplicates = read_request_body(visit, served, request);
  if (!duplicates) return duplicates.error();
  if (auto read = read_options(visit, request); !read) return read;
  return report_duplicates(visit, request, *duplicates);
}

}  // namespace

Task<kube::ApiResult<>> serve_resource(Visit& visit, ApiPath& path) {
  const std::optional<kube::Verb> verb = verb_of(visit, path);
  if (!verb) co_return refusal::wrong_method();
  FrontState& front = visit.front;
  const ServedPointer served = front.backend.catalog.find(path.resource);
  kube::Request request = outline_request(visit, path, *verb, served);

  // The server has its own words for what it does not serve.
  if (served && offers_subresource(*served, path.subresource)) {
    kube::ApiResult<> ready = check_path(path, *served, *verb);
    const bool reaches_container = ready && is_container_stream(served->resource, path.subresource);
    if (ready && !reaches_container) ready = complete_request(visit, *served, request);
    // One who may not ask learns nothing else. Other requests are authorised by the server.
    if (!ready || reaches_container || *verb == kube::Verb::Watch) {
      if (auto allowed = authorize(front.backend.store, visit.user, request); !allowed) ready = allowed;
      if (!ready && visit.route) visit.route->note_refusal(request, ready.error());
      if (!ready) co_return ready;
      co_return reaches_container ? serve_container_stream(visit, request) : serve_watch(visit, served, request);
    }
  }

  Task<kube::ApiResult<kube::Response>> sending =
      visit.route ? visit.route->send(std::move(request), visit.user) : front.server.handle(request, visit.user);
  kube::ApiResult<kube::Response> response = co_await sending;
  if (!response) co_return response.error();
  visit.warnings.insert(visit.warnings.end(), response->warnings.begin(), response->warnings.end());
  if (!served) co_return refusal::no_such_path();
  const bool is_list = *verb == kube::Verb::List || *verb == kube::Verb::DeleteCollection;
  const Shaper shaper(visit, served);
  visit.reply(response->code, is_list ? shaper.list(response->body) : shaper.object(response->body));
  co_return kube::ApiResult<>();
}

}  // namespace fauxlet::fakes::apiserver::http

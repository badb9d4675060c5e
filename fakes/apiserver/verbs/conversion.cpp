#include "fakes/apiserver/verbs/conversion.hpp"

#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "fakes/apiserver/custom/conversion_webhook.hpp"
#include "fakes/apiserver/verbs/forms.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

struct ConvertingWatch {
  Backend& backend;
  kube::Resource resource;
  Subscription::Token token;
  kube::WatchHandler handler;
  /// The first is being converted.
  std::deque<kube::WatchEvent> waiting;
  bool ended = false;
};

Task<> pass_on_converted(std::shared_ptr<ConvertingWatch> watch) {
  using Type = kube::WatchEvent::Type;
  while (!watch->waiting.empty()) {
    kube::WatchEvent event = watch->waiting.front();
    kube::ApiResult<> converted;
    if (event.type != Type::Error)
      converted = co_await convert_object(watch->backend, watch->resource, watch->resource.api_version(), event.object);
    if (!converted) event = {Type::Error, kube::Object(converted.error().to_status())};
    if (watch->token.active()) watch->handler(event);
    watch->ended = event.type == Type::Error || !watch->token.active();
    if (watch->ended) co_return;
    watch->waiting.pop_front();
  }
}

}  // namespace

Task<kube::ApiResult<>> convert_for_request(const Call& call, kube::Object& object) {
  return convert_object(call.backend, call.served->resource, call.served->resource.api_version(), object);
}

Task<kube::ApiResult<>> convert_for_storage(const Call& call, kube::Object& object) {
  return convert_object(call.backend, call.served->resource, call.served->conversion.value().storage_api_version,
                        object);
}

Task<Answer> convert_response(const Call& call, kube::Response response) {
  const kube::Resource& resource = call.served->resource;
  if (call.request.verb == kube::Verb::List || call.request.verb == kube::Verb::DeleteCollection) {
    const std::vector<Json> stored = response.body.edit("items").edit_items();
    kube::ApiResult<std::vector<Json>> items =
        co_await convert_objects(call.backend, resource, resource.api_version(), stored);
    if (!items) co_return items.error();
    response.body.set("items", *std::move(items));
  } else if (response.body["apiVersion"] != "v1") {
    // Whatever is not a Status is the object.
    Revision revision{kube::Object(response.body), {}};
    const kube::ApiResult<> converted = co_await convert_for_request(call, revision.object);
    if (!converted) co_return converted.error();
    response.body = document_of(*call.served, call.request, revision);
  }
  co_return response;
}

kube::WatchHandler converting_handler(const Call& call, Subscription::Token token, kube::WatchHandler handler) {
  const auto watch = std::make_shared<ConvertingWatch>(
      ConvertingWatch{call.backend, call.served->resource, std::move(token), std::move(handler)});
  return [watch](const kube::WatchEvent& event) {
    if (watch->ended) return;
    watch->waiting.push_back(event);
    if (watch->waiting.size() == 1) watch->backend.platform.executor().spawn(pass_on_converted(watch));
  };
}

}  // namespace fauxlet::fakes::apiserver

#include "fakes/apiserver/custom/conversion_webhook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fakes/apiserver/custom/definition.hpp"
#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/apiserver/webhooks/review.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr Duration kConversionTimeout = 30s;

/// Null if the definition has lost that version meanwhile. The storage version need not be served.
ServedPointer version_named(const Backend& backend, const kube::Resource& resource, const std::string& api_version) {
  if (ServedPointer served = backend.catalog.find_by_kind(api_version, resource.kind)) return served;
  const kube::Object definition = backend.store.find(kube::kCustomResourceDefinitions, {"", resource.qualified_name()});
  ServedPointer storage = definition ? compile_definition(definition.spec()).storage : nullptr;
  return storage && storage->resource.api_version() == api_version ? storage : nullptr;
}

ReviewCall conversion_call(const Served& target) {
  const Json& webhook = target.conversion.value().webhook;
  const std::vector<std::string> offered = webhook["conversionReviewVersions"].strings();
  const auto known =
      std::ranges::find_if(offered, [](const std::string& each) { return is_one_of(each, {"v1", "v1beta1"}); });
  return {"that converts " + target.resource.qualified_name(), webhook["clientConfig"], kConversionTimeout,
          "apiextensions.k8s.io/" + (known == offered.end() ? "v1" : *known), "ConversionReview"};
}

/// Of the metadata, a webhook may change only the labels and the annotations.
Result<Json> accept_converted(const Json& original, const Json& converted, const Served& target,
                              const Features& features) {
  if (converted["apiVersion"] != target.resource.api_version()) {
    return Error{fmt::format("invalid groupVersion (expected {}, received {})", target.resource.api_version(),
                             converted["apiVersion"].str())};
  }
  if (converted["kind"] != original["kind"])
    return Error{
        fmt::format("invalid kind (expected {}, received {})", original["kind"].str(), converted["kind"].str())};
  Json metadata = original["metadata"];
  for (const char* member : {"name", "namespace", "uid"}) {
    const std::string& received = converted["metadata"][member].str();
    if (received != metadata[member].str())
      return Error{fmt::format("must have the same {}: {} != {}", member, metadata[member].str(), received)};
  }
  for (const char* member : {"labels", "annotations"}) copy_member(metadata, converted["metadata"], member);
  FieldErrors errors;
  check_labels(Part(metadata, errors)["labels"]);
  check_annotations(Part(metadata, errors)["annotations"]);
  if (!errors.empty()) return Error{"metadata." + errors.all().front().path + ": " + errors.all().front().text()};

  Result<Decoded> decoded = decode(Json(converted).set("metadata", metadata), *target.schema,
                                   Json::map({{"metadata", metadata}}), features.minor_version());
  if (!decoded) return decoded.error();
  target.rules->set_defaults(decoded->value, Json(), features);
  return std::move(decoded->value);
}

kube::ApiError conversion_failure(const Json& object, std::string_view what) {
  return {500,
          "",
          fmt::format("conversion webhook for {}, Kind={} {}", object["apiVersion"].str(), object["kind"].str(), what),
          {}};
}

}  // namespace

Task<kube::ApiResult<std::vector<Json>>> convert_objects(Backend& backend, kube::Resource resource,
                                                         std::string api_version, std::vector<Json> objects) {
  Json sent;
  for (const Json& object : objects) {
    if (object["apiVersion"] != api_version) sent.push(object);
  }
  if (sent.empty()) co_return objects;
  const ServedPointer target = version_named(backend, resource, api_version);
  if (!target || !target->conversion) co_return refusal::expired("the definition of the resource has changed");

  const Json request = Json::map({{"desiredAPIVersion", api_version}, {"objects", sent}});
  const ReviewCall call = conversion_call(*target);
  const Result<Json> response = co_await send_review(backend, call, request);
  if (!response) co_return conversion_failure(sent.item(0), "failed: " + response.error().message);
  if (const Json& result = (*response)["result"]; result["status"] != "Success") {
    co_return conversion_failure(sent.item(0),
                                 "failed: " + (result["message"].empty() ? "response.result.status was not 'Success'"
                                                                         : result["message"].str()));
  }
  const Json& converted = (*response)["convertedObjects"];
  if (converted.size() != sent.size())
    co_return conversion_failure(sent.item(0),
                                 fmt::format("returned {} objects, expected {}", converted.size(), sent.size()));

  std::size_t next = 0;
  for (Json& object : objects) {
    if (object["apiVersion"] == api_version) continue;
    Result<Json> accepted = accept_converted(object, converted.item(next++), *target, backend.platform.features());
    if (!accepted) co_return conversion_failure(object, "returned invalid object: " + accepted.error().message);
    object = *std::move(accepted);
  }
  co_return objects;
}

Task<kube::ApiResult<>> convert_object(Backend& backend, kube::Resource resource, std::string api_version,
                                       kube::Object& object) {
  if (!object) co_return kube::ApiResult<>();
  const std::vector<Json> alone(1, object.json());
  const kube::ApiResult<std::vector<Json>> converted = co_await convert_objects(backend, resource, api_version, alone);
  if (!converted) co_return converted.error();
  object = kube::Object(converted->front());
  co_return kube::ApiResult<>();
}

}  // namespace fauxlet::fakes::apiserver

#include "fakes/controllers/common/writes.hpp"

#include <utility>

#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::controllers {
namespace {

Task<> keep_first_failure(Task<ApiResult<>> request, ApiResult<>& first) {
  const auto result = co_await request;
  if (first && !result) first = result;
}

}  // namespace

Task<ApiResult<Object>> read_live(kube::Client& api, kube::Resource resource, Key key, std::string uid) {
  auto found = co_await api.get(resource, key);
  if (found ? found->uid() != uid : found.error().not_found()) co_return Object();
  co_return found;
}

Task<ApiResult<Object>> read_scale(Context& context, std::string ns, Json reference) {
  const kube::Informer* cache = context.caches.find_kind(reference["apiVersion"].str(), reference["kind"].str());
  if (cache == nullptr)
    co_return kube::ApiError{404, "NotFound", "no matches for kind " + reference["kind"].dump(), {}};
  const kube::Request request{
      .resource = cache->resource(), .key = {ns, reference["name"].str()}, .subresource = "scale"};
  const ApiResult<kube::Response> response = co_await context.api.send(request);
  if (!response) co_return response.error();
  co_return Object(response->body);
}

Task<ApiResult<Object>> write_status(kube::Client& api, const kube::Resource& resource, Object object, Json status) {
  if (object.status() == status) co_return object;
  object.edit().set("status", std::move(status));
  co_return co_await api.update_status(resource, object);
}

Task<ApiResult<Object>> write_metadata(kube::Client& api, const kube::Resource& resource, const Object& object,
                                       std::string_view field, Json value) {
  Json metadata = Json::map({{"resourceVersion", object.resource_version()}});
  metadata.set(field, value.empty() ? Json() : std::move(value));
  return api.patch(resource, object.key(), kube::PatchType::Merge, Json::map({{"metadata", metadata}}));
}

Task<ApiResult<Object>> drop_finalizer(kube::Client& api, const kube::Resource& resource, Object object,
                                       std::string_view finalizer) {
  object.remove_finalizer(finalizer);
  return write_metadata(api, resource, object, "finalizers", object.metadata()["finalizers"]);
}

Task<ApiResult<Object>> count_collision(kube::Client& api, const kube::Resource& resource, const Object& workload) {
  Json status = workload.status();
  status.set("collisionCount", status["collisionCount"].integer() + 1);
  return write_status(api, resource, workload, std::move(status));
}

Task<ApiResult<>> all_of(Executor& executor, std::vector<Task<ApiResult<>>> requests) {
  ApiResult<> first;
  if (requests.empty()) co_return first;
  if (requests.size() == 1) co_return co_await std::move(requests.front());
  std::vector<Task<>> tasks;
  tasks.reserve(requests.size());
  for (auto& request : requests) tasks.push_back(keep_first_failure(std::move(request), first));
  co_await run_all(executor, std::move(tasks));
  co_return first;
}

void set_count(Json& status, std::string_view field, std::int64_t count) {
  if (count == 0) {
    status.erase(field);
  } else {
    status.set(field, count);
  }
}

Json make_condition(std::string_view type, std::string_view status, std::string_view reason, std::string_view message) {
  return Json::map({{"type", type}, {"status", status}, {"reason", reason}, {"message", message}});
}

}  // namespace fauxlet::fakes::controllers

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Success, also if the object has gone.
template <class T>
ApiResult<> unless_gone(const ApiResult<T>& result) {
  if (result || result.error().not_found()) return {};
  return result.error();
}

/// The object as the API server has it now; none if there is none with this UID.
Task<ApiResult<Object>> read_live(kube::Client& api, kube::Resource resource, Key key, std::string uid);

/// The `scale` of the object that a reference with a `kind`, an `apiVersion` and a `name` points at.
Task<ApiResult<Object>> read_scale(Context& context, std::string ns, Json reference);

// These four fail with a conflict if `object` is not the latest version.

/// Writes nothing if `object` has this status already.
Task<ApiResult<Object>> write_status(kube::Client& api, const kube::Resource& resource, Object object, Json status);
/// Replaces one member of the metadata.
Task<ApiResult<Object>> write_metadata(kube::Client& api, const kube::Resource& resource, const Object& object,
                                       std::string_view field, Json value);
Task<ApiResult<Object>> drop_finalizer(kube::Client& api, const kube::Resource& resource, Object object,
                                       std::string_view finalizer);
/// Gives the workload's template another hash, because its name is taken.
Task<ApiResult<Object>> count_collision(kube::Client& api, const kube::Resource& resource, const Object& workload);

/// Sends the requests side by side, and gives the first failure.
Task<ApiResult<>> all_of(Executor& executor, std::vector<Task<ApiResult<>>> requests);

/// For a field that the API leaves out when it is zero.
void set_count(Json& status, std::string_view field, std::int64_t count);

Json make_condition(std::string_view type, std::string_view status, std::string_view reason, std::string_view message);

/// The items of a list for which `keep` holds.
template <class Predicate>
Json filtered(const Json& list, Predicate keep) {
  Json kept = Json::list();
  for (const Json& item : list.items()) {
    if (keep(item)) kept.push(item);
  }
  return kept;
}

}  // namespace fauxlet::fakes::controllers

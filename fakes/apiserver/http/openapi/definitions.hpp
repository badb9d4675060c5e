#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fakes/apiserver/backend.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver::http::openapi {

enum class Dialect : std::uint8_t { V2, V3 };

Json group_version_kind(const kube::Resource& resource);

/// The named schemas of one document. Each call adds what its result refers to.
class Definitions {
 public:
  Definitions(const Backend& backend, Dialect dialect) : backend_(backend), dialect_(dialect) {}

  /// Each gives a reference.
  Json object_of(const Served& served);
  Json list_of(const Served& served);
  /// Null if the table lacks the kind.
  Json builtin_kind(const kube::Resource& resource);

  const Json& all() const { return named_; }

 private:
  Json reference(std::string_view name) const;
  std::string name_of(const Served& served) const;
  Json define_kind(const std::string& name, const kube::Resource& resource);
  Json describe(const Schema& schema);
  Json describe_struct(const Schema& schema);
  Json describe_field(const Field& field);
  Json named_scalar(std::string_view name, Json schema);
  Json property(Json schema) const;

  const Backend& backend_;
  Dialect dialect_;
  Json named_ = Json::map();
};

}  // namespace fauxlet::fakes::apiserver::http::openapi

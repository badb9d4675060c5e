#pragma once

#include <string>
#include <vector>

#include "fakes/apiserver/backend.hpp"
#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/served.hpp"
#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::fakes::apiserver {

using Answer = kube::ApiResult<kube::Response>;

/// One authorised request on its way through the server.
struct Call {
  Backend& backend;
  kube::Request request;
  kube::User user;
  ServedPointer served;
  std::vector<std::string> warnings;

  const KindRules& rules() const { return *served->rules; }
  Collection& collection() const { return backend.store.of(served->stored_as); }
  Time now() const { return backend.platform.executor().now(); }
  WriteContext context() { return {backend.platform, backend.store, warnings, backend.settings}; }
  Writer writer() const;
  admission::Attributes attributes(admission::Operation operation, Json object, kube::Object old_object) const;

  /// False if another write came between, while admission kept this one waiting.
  bool is_current(const kube::Key& key, const Revision& read) const;
  /// Neither does anything in a dry run.
  Revision put(Revision revision) const;
  void erase(const kube::Key& key) const;

  /// Drops the zeros and nulls that rules and plugins may have left where `object` differs from `known`.
  kube::ApiResult<Json> tidy(const Json& object, const Json& known) const;
  kube::ApiError invalid(const FieldErrors& errors, const std::string& name) const;
  kube::Response respond(int code, Json body);
  kube::Response respond(int code, const Revision& revision);
};

/// How often a write starts again because the object changed during admission.
inline constexpr int kMostAttempts = 16;

Json success_status();
kube::ApiError modified_meanwhile(const kube::Resource& resource, const std::string& name);
/// Fails if a UID or a resource version is given and is not the object's.
kube::ApiResult<> check_preconditions(const kube::Resource& resource, const kube::Object& object, const Json& wanted);

}  // namespace fauxlet::fakes::apiserver

#pragma once

#include <optional>
#include <vector>

#include "sim/pattern/pattern.hpp"
#include "sim/run/runner.hpp"

namespace fauxlet::sim {

/// A step's `refused` option: what the API server must make of its requests.
class ExpectedAnswer {
 public:
  explicit ExpectedAnswer(const Field& refused);

  bool expects_refusal() const { return refusal_.has_value(); }
  /// Fails the step unless it ended as expected: with the refusal, or else with none.
  void judge(const kube::ApiResult<>& outcome, std::string_view what = "this") const;

 private:
  std::optional<Pattern> refusal_;
};

kube::ApiResult<> success_of(const kube::ApiResult<kube::Response>& response);

/// Whether a list may repeat an item's key, as two variables of one name do. `kubectl apply` lets it.
enum class RepeatedItems : bool { Refused, Allowed };

/// Server-side apply, forced and strict. A Binding, and an object without a name, are created.
kube::ApiResult<> apply_manifest(Runner& runner, const Json& manifest, RepeatedItems repeats = RepeatedItems::Refused);

/// The objects of a resource that have these labels; in any namespace if `ns` is empty.
std::vector<kube::Object> objects_labelled(Runner& runner, const kube::Resource& resource, const std::string& ns,
                                           const Json& labels);

}  // namespace fauxlet::sim

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/backend.hpp"
#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/cel/program.hpp"

namespace fauxlet::fakes::apiserver {

inline constexpr std::string_view kAdmissionGroup = "admissionregistration.k8s.io";

/// A write, as webhooks and policies select it and see it.
class Candidate {
 public:
  Candidate(const Backend& backend, const admission::Attributes& write) : backend_(backend), write_(write) {}

  /// The version in which the first of these rules to match wants to see the write.
  std::optional<std::string> match_rules(const Json& rules, const Json& match_policy) const;
  /// Whether the `namespaceSelector` and the `objectSelector` of a webhook or a policy take it.
  bool match_selectors(const Json& owner) const;

  /// The `request` of an AdmissionReview, without its UID.
  Json request(const std::string& version) const;
  /// Each variable that an admission expression may read, but for `variables`.
  std::vector<cel::Binding> bindings(const std::string& version, const Json& params) const;

 private:
  bool match_rule(const Json& rule) const;

  const Backend& backend_;
  const admission::Attributes& write_;
};

/// Compiles an expression of a webhook or a policy, once a thread.
Result<cel::Program> compile_admission_expression(const std::string& expression);
Result<cel::Value> evaluate_admission_expression(const Json& expression, const std::vector<cel::Binding>& bindings);
/// False if any of the `matchConditions` is; otherwise an error if any fails.
Result<bool> match_conditions(const Json& conditions, const std::vector<cel::Binding>& bindings);

}  // namespace fauxlet::fakes::apiserver

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/kind_rules.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/request.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {

inline constexpr std::string_view kNameField = "metadata.name";

/// Which objects of one resource a list or a watch is about.
class Filter {
 public:
  /// An empty `ns` spans all namespaces. The rules must outlive the filter.
  static kube::ApiResult<Filter> parse(std::string ns, const kube::Selection& selection, const KindRules& rules);

  bool matches(const kube::Object& object) const;
  const std::string& ns() const { return ns_; }
  bool has_selectors() const { return !fields_.empty() || !labels_.selects_everything(); }
  /// A term that only a few objects meet, by which to look them up; null if there is none.
  const kube::FieldTerm* narrowest_term() const;
  const KindRules& rules() const { return *rules_; }

 private:
  Filter() = default;

  std::string ns_;
  kube::LabelSelector labels_;
  std::vector<kube::FieldTerm> fields_;
  const KindRules* rules_ = nullptr;
};

/// The value by which a field selector knows an object.
std::string selectable_value(const kube::Object& object, std::string_view field, const KindRules& rules);

}  // namespace fauxlet::fakes::apiserver

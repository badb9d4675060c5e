#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/schema/schema.hpp"
#include "fakes/platform/features.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

/// Where a kind keeps what its `scale` subresource shows, as paths of members.
struct ScalePaths {
  std::vector<std::string> wanted;
  std::vector<std::string> present;
  /// To a label selector or its text; may be empty.
  std::vector<std::string> selector;
};

struct Conversion {
  /// The definition's `spec.conversion.webhook`.
  Json webhook;
  std::string storage_api_version;
};

/// One version of a resource, and how it is served.
struct Served {
  kube::Resource resource;
  /// Another version, or for Events another group, if that is where the objects are kept.
  kube::Resource stored_as;
  std::string singular;
  std::vector<std::string> short_names;
  const Schema* schema = nullptr;
  /// What the rules and field ownership see.
  const Schema* stored_schema = nullptr;
  const KindRules* rules = nullptr;
  bool has_status = false;
  std::optional<ScalePaths> scale;
  /// False for what can only be created and is never kept, such as a review.
  bool stored = true;
  /// True for what can only be got and listed.
  bool read_only = false;
  bool custom = false;
  /// Set for a custom resource whose versions a webhook converts. Its `stored_as` is then its own version, in which
  /// the verbs work; only the store holds another.
  std::optional<Conversion> conversion;
  /// What must be on for it to be served.
  std::optional<Gate> gate;
  /// For every request to a deprecated version.
  std::string warning;

  /// False if its gate is off, or if it is in an optional version that was not switched on.
  bool is_switched_on(const Features& features) const;
  /// True for any name that kubectl takes, in lower case.
  bool answers_to(std::string_view name) const;
  void add_names(std::vector<std::string>& names) const;
};

/// Keeps a custom resource's schema and rules alive while a request uses them.
using ServedPointer = std::shared_ptr<const Served>;

/// All that a release can serve: the core group first, and a resource's preferred version before its others.
const std::vector<Served>& builtin_resources(int minor_version);

}  // namespace fauxlet::fakes::apiserver

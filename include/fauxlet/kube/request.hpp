#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::kube {

enum class Verb : std::uint8_t { Get, List, Watch, Create, Update, Patch, Delete, DeleteCollection };
/// As RBAC spells it: "get", "deletecollection".
std::string_view to_string(Verb verb);

enum class PatchType : std::uint8_t { Merge, Strategic, JsonPatch, Apply };
enum class FieldValidation : std::uint8_t { Warn, Strict, Ignore };

struct Selection {
  std::string labels;
  std::string fields;
};

/// One request to the API, as it would go over HTTP but not serialised.
struct Request {
  Verb verb = Verb::Get;
  Resource resource;
  /// A list or watch has no name, and spans all namespaces if it has no namespace either.
  Key key;
  std::string subresource;
  /// The object, the patch, or the DeleteOptions.
  Json body;

  PatchType patch_type = PatchType::Merge;
  /// Empty for the client's own name.
  std::string field_manager;
  bool force = false;
  bool dry_run = false;
  FieldValidation field_validation = FieldValidation::Warn;
  /// A simulated server leaves `metadata.managedFields` out of its answers unless asked.
  bool managed_fields = false;

  Selection selection;
  /// For a watch: events after this version. If empty, the present objects come first, as added.
  std::string resource_version;
  std::int64_t limit = 0;
  std::string continue_token;
};

/// The answer to a request that was not refused.
struct Response {
  int code = 200;
  /// The object, a list whose items keep their `kind` and `apiVersion`, or a `Status` of success.
  Json body;
  std::vector<std::string> warnings;
};

struct WatchEvent {
  /// An Error carries a `Status` and ends the watch.
  enum class Type : std::uint8_t { Added, Modified, Deleted, Bookmark, Error };

  Type type = Type::Added;
  Object object;
};

using WatchHandler = std::function<void(const WatchEvent&)>;

/// Who makes a request.
struct User {
  std::string name;
  std::vector<std::string> groups;
  /// A map of lists of strings.
  Json extra;

  /// A member of `system:masters`, whom RBAC never refuses.
  static User privileged(std::string name);
  static User service_account(std::string_view ns, std::string_view account);
};

}  // namespace fauxlet::kube

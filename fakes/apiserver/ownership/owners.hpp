#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/ownership/field_set.hpp"
#include "fakes/apiserver/schema/schema.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/api_error.hpp"

namespace fauxlet::fakes::apiserver {

/// Who writes, and through which door.
struct Writer {
  std::string manager;
  std::string subresource;
  /// Whether `status` is written apart from the rest, and so is owned apart too.
  bool separate_status = false;
  Time time;
};

/// Who owns which fields of one object: its `managedFields`. Immutable, and cheap to copy.
///
/// Ordinary writes are only noted. Their fields are worked out when an apply or a client needs them.
class Owners {
 public:
  struct Applied;

  /// Nobody owns anything.
  Owners() = default;
  /// Entries that cannot be read are left out, so `[{}]` clears all.
  static Owners from_managed_fields(const Json& entries);

  /// Sorted as Kubernetes does: appliers first, then by time and name.
  Json managed_fields(const std::string& api_version, const Schema& schema) const;
  /// Whether the same managers own the same fields.
  bool same_as(const Owners& other, const Schema& schema) const;

  /// The writer takes over what it changed. `before` is null for a creation.
  Owners after_update(const Writer& writer, const Json& before, const Json& after, const Schema& schema) const;
  /// Server-side apply. `live` is null for a creation.
  kube::ApiResult<Applied> apply(const Writer& writer, const Json& live, const Json& configuration, bool force,
                                 const Schema& schema) const;

 private:
  struct Entry;
  struct Note;
  using Entries = std::vector<Entry>;

  explicit Owners(Note note);
  explicit Owners(Entries entries);
  Entries entries(const Schema& schema) const;
  static void take_over(Entries& entries, const Note& note, const Schema& schema);
  static kube::ApiResult<> check_conflicts(const Entries& others, const FieldSet& changed, const Json& live);

  std::shared_ptr<const Note> last_;
};

struct Owners::Applied {
  Json object;
  Owners owners;
};

}  // namespace fauxlet::fakes::apiserver

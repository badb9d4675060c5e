#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::admission::scc {

inline constexpr std::string_view kUidRangeAnnotation = "openshift.io/sa.scc.uid-range";
inline constexpr std::string_view kGroupsAnnotation = "openshift.io/sa.scc.supplemental-groups";
inline constexpr std::string_view kLevelAnnotation = "openshift.io/sa.scc.mcs";

/// Includes both ends.
struct IdRange {
  std::int64_t min = 0;
  std::int64_t max = 0;

  /// "START/SIZE" or "FIRST-LAST".
  static Result<IdRange> parse(std::string_view text);
  bool contains(std::int64_t id) const { return min <= id && id <= max; }
};

/// What a namespace's annotations set aside for its pods.
struct Allotment {
  IdRange users;
  /// Never empty.
  std::vector<IdRange> groups;
  /// SELinux's, such as "s0:c25,c20".
  std::string level;

  static Result<Allotment> of(const kube::Object& ns);
};

/// OpenShift hands out numbered blocks of 10,000 IDs, each with a level of its own.
inline constexpr std::int64_t kBlocks = 100'000;
IdRange ids_of_block(std::int64_t block);
Json annotations_of_block(std::int64_t block);

}  // namespace fauxlet::admission::scc

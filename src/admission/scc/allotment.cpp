#include "src/admission/scc/allotment.hpp"

#include <fmt/format.h>

#include <cstddef>

#include "fauxlet/core/text.hpp"

namespace fauxlet::admission::scc {
namespace {

constexpr std::int64_t kFirstId = 1'000'000'000;
constexpr std::int64_t kIdsPerBlock = 10'000;
constexpr std::int64_t kLevelsPerBlock = 5;

/// Levels are the pairs of categories, counted as c1,c0 then c2,c0 then c2,c1.
std::string level_at(std::int64_t index) {
  std::int64_t high = 1;
  for (; index >= high; ++high) index -= high;
  return fmt::format("s0:c{},c{}", high, index);
}

}  // namespace

Result<IdRange> IdRange::parse(std::string_view text) {
  const Error faulty{fmt::format("block {} not in the format \"<start>/<size>\" or \"<start>-<end>\"", quote(text))};
  const std::size_t cut = text.find_first_of("/-");
  if (cut == std::string_view::npos) return faulty;
  const std::int64_t first = parse_integer(text.substr(0, cut)).value_or(-1);
  const std::int64_t second = parse_integer(text.substr(cut + 1)).value_or(-1);
  constexpr IdRange kValid{0, UINT32_MAX};
  if (!kValid.contains(first) || !kValid.contains(second)) return faulty;
  const IdRange range{first, text[cut] == '/' ? first + second - 1 : second};
  if (range.max < range.min) return faulty;
  return range;
}

Result<Allotment> Allotment::of(const kube::Object& ns) {
  const Json& annotations = ns.annotations();
  for (const std::string_view required : {kUidRangeAnnotation, kLevelAnnotation}) {
    if (annotations[required].empty()) return Error{fmt::format("unable to find annotation {}", required)};
  }
  const auto users = IdRange::parse(annotations[kUidRangeAnnotation].str());
  if (!users) return users.error();

  Allotment allotment{*users, {}, annotations[kLevelAnnotation].str()};
  for (const std::string& block : split(annotations[kGroupsAnnotation].str(), ',')) {
    const auto groups = IdRange::parse(block);
    if (!groups) return groups.error();
    allotment.groups.push_back(*groups);
  }
  if (allotment.groups.empty()) allotment.groups.push_back(*users);
  return allotment;
}

IdRange ids_of_block(std::int64_t block) {
  const std::int64_t first = kFirstId + block * kIdsPerBlock;
  return {first, first + kIdsPerBlock - 1};
}

Json annotations_of_block(std::int64_t block) {
  const Json ids = fmt::format("{}/{}", ids_of_block(block).min, kIdsPerBlock);
  return Json::map()
      .set(kUidRangeAnnotation, ids)
      .set(kGroupsAnnotation, ids)
      .set(kLevelAnnotation, level_at(block * kLevelsPerBlock));
}

}  // namespace fauxlet::admission::scc

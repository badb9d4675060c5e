#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/patch/patches.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::size_t kMostOperations = 10'000;
/// Copies can double a document with each operation.
constexpr std::size_t kMostCopiedBytes = 3 << 20;

using Pointer = std::vector<std::string>;
enum class Edit : std::uint8_t { Add, Replace, Remove };

std::optional<Pointer> parse_pointer(const Json& text) {
  if (!text.is_string() || (!text.empty() && text.str().front() != '/')) return std::nullopt;
  Pointer steps = split(text.str(), '/');
  if (!steps.empty()) steps.erase(steps.begin());
  for (std::string& step : steps) step = replace_all(replace_all(step, "~1", "/"), "~0", "~");
  return steps;
}

/// As in Kubernetes, a negative index counts from the end.
std::optional<std::size_t> position_among(std::size_t places, const std::string& step) {
  std::optional<std::int64_t> index = parse_integer(step);
  if (index && *index < 0) *index += static_cast<std::int64_t>(places);
  if (!index || *index < 0 || std::cmp_greater_equal(*index, places)) return std::nullopt;
  return static_cast<std::size_t>(*index);
}

const Json* pointed_at(const Json& document, std::span<const std::string> steps) {
  if (steps.empty()) return &document;
  const Json* next = document.find(steps.front());
  if (document.is_list()) {
    const auto position = position_among(document.size(), steps.front());
    next = position ? &document.item(*position) : nullptr;
  }
  return next != nullptr ? pointed_at(*next, steps.subspan(1)) : nullptr;
}

bool edit_list(Json& list, const std::string& step, Edit edit, const Json& value) {
  const bool adds = edit == Edit::Add;
  const auto position = position_among(list.size() + (adds ? 1 : 0), adds && step == "-" ? "-1" : step);
  if (!position) return false;
  std::vector<Json>& items = list.edit_items();
  const auto place = items.begin() + static_cast<std::ptrdiff_t>(*position);
  if (adds) items.insert(place, value);
  if (edit == Edit::Replace) *place = value;
  if (edit == Edit::Remove) items.erase(place);
  return true;
}

bool edit_pointed(Json& document, std::span<const std::string> steps, Edit edit, const Json& value) {
  if (steps.empty()) {
    document = value;
    return edit != Edit::Remove;
  }
  const std::string& step = steps.front();
  if (document.is_list()) {
    if (steps.size() == 1) return edit_list(document, step, edit, value);
    const auto position = position_among(document.size(), step);
    return position && edit_pointed(document.edit_items()[*position], steps.subspan(1), edit, value);
  }
  if (!document.is_map()) return false;
  if (steps.size() > 1) return document.has(step) && edit_pointed(document.edit(step), steps.subspan(1), edit, value);
  if (edit == Edit::Remove) return document.erase(step);
  // Kubernetes lets `replace` add a member.
  document.set(step, value);
  return true;
}

std::size_t depth_of(const Json& value) {
  std::size_t deepest = 0;
  for (const Json& item : value.items()) deepest = std::max(deepest, depth_of(item));
  for (const Json::Member& member : value.members()) deepest = std::max(deepest, depth_of(member.value));
  return deepest + 1;
}

bool run_operation(Json& document, const Json& operation, std::size_t& copied_bytes) {
  const Json& op = operation["op"];
  const std::optional<Pointer> path = parse_pointer(operation["path"]);
  if (!path) return false;
  if (op == "remove") return edit_pointed(document, *path, Edit::Remove, {});
  if (op == "test") {
    const Json* found = pointed_at(document, *path);
    return found != nullptr ? *found == operation["value"] : operation["value"].is_null();
  }

  Json value = operation["value"];
  if (op == "move" || op == "copy") {
    const std::optional<Pointer> from = parse_pointer(operation["from"]);
    const Json* source = from ? pointed_at(document, *from) : nullptr;
    if (source == nullptr) return false;
    value = *source;
    if (op == "copy") copied_bytes += value.dump().size();
    if (op == "move" && !edit_pointed(document, *from, Edit::Remove, {})) return false;
  } else if (op != "add" && op != "replace") {
    return false;
  }
  if (copied_bytes > kMostCopiedBytes || path->size() + depth_of(value) > kMaxNesting) return false;
  return edit_pointed(document, *path, op == "replace" ? Edit::Replace : Edit::Add, value);
}

}  // namespace

kube::ApiResult<Json> json_patch(const Json& target, const Json& operations) {
  if (!operations.is_list()) return refusal::bad_request("error decoding patch: a JSON patch is a list of operations");
  if (operations.size() > kMostOperations) {
    return kube::ApiError{
        413, "RequestEntityTooLarge",
        fmt::format("Request entity too large: The allowed maximum operations in a JSON patch is {}, got {}",
                    kMostOperations, operations.size())};
  }
  Json document = target;
  std::size_t copied_bytes = 0;
  for (const Json& operation : operations.items()) {
    if (!operation.is_map()) return refusal::bad_request("error decoding patch: an operation is not an object");
    if (run_operation(document, operation, copied_bytes)) continue;
    return kube::ApiError{
        422, "Invalid",
        fmt::format("the server rejected our request due to an error in our request: {} of {} does not apply",
                    operation["op"].dump(), operation["path"].dump())};
  }
  return document;
}

}  // namespace fauxlet::fakes::apiserver

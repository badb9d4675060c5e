#include "fakes/apiserver/kinds/pod/image_names.hpp"
#include <algorithm>
#include <string>
#include <vector>
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789";

bool has_only(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

/// Words in lower case, joined by a dot, one or two underscores, or hyphens.
bool is_repository_step(std::string_view text) {
  for (std::size_t word = 0; word < text.size();) {
    const std::size_t joint = text.find_first_not_of(kNameCharacters, word);
    if (joint == word || joint == std::string_view::npos) return joint != word;
    word = text.find_first_of(kNameCharacters, joint);
    const std::string_view between = text.substr(joint, word - joint);
    if (between != "." && between != "_" && between != "__" && !has_only(between, "-")) return false;
  }
  return false;
}

bool is_registry(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (text.starts_with('[')) return contains(text, "]");
  if (text.empty() || colon == 0) return false;
  if (colon != std::string_view::npos && !has_only(text.substr(colon + 1), "0123456789")) return false;
  return std::ranges::all_of(split(to_lower(text.substr(0, colon)), '.'), [](const std::string& label) {
    return !contains(label, "_") && is_repository_step(label);
  });
}

bool is_repository(std::string_view name) {
  const std::size_t slash = name.find('/');
  if (slash != std::string_view::npos && is_registry(name.substr(0, slash))) name.remove_prefix(slash + 1);
  // A name of one step gets "library/" before it.
  const std::size_t longest = slash == std::string_view::npos ? 247 : 255;
  return !name.empty() && name.size() <= longest && std::ranges::all_of(split(name, '/'), is_repository_step);
}

}  // namespace

bool is_latest_image(std::string_view image) {
  const std::size_t digest = image.find('@');
  const std::string_view reference = image.substr(0, digest);
  const std::size_t colon = reference.find(':', reference.rfind('/') + 1);
  const bool latest =
      colon == std::string_view::npos ? digest == std::string_view::npos : reference.substr(colon) == ":latest";
  const bool is_image_id = image.size() == 64 && has_only(image, "0123456789abcdef");
  return latest && !is_image_id && is_repository(reference.substr(0, colon));
}

}  // namespace fauxlet::fakes::apiserver

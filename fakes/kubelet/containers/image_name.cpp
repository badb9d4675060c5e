#include "fakes/kubelet/containers/image_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

/// Where the tag's colon is in a name without a digest.
std::size_t tag_position(std::string_view name) {
  const std::size_t last = name.find_last_of(":/");
  return last != std::string_view::npos && name[last] == ':' ? last : std::string_view::npos;
}

bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || punctuation.find(letter) != std::string_view::npos;
  });
}

}  // namespace

std::string with_default_tag(std::string_view image) {
  const bool complete = contains(image, "@") || tag_position(image) != std::string_view::npos;
  return std::string(image) + (complete ? "" : ":latest");
}

Result<> check_image_name(std::string_view image) {
  const std::size_t digest = image.find('@');
  const std::string_view name = image.substr(0, digest);
  const std::size_t tag = tag_position(name);
  std::string_view path = name.substr(0, tag);
  const std::size_t slash = path.find('/');
  const std::string_view first = path.substr(0, slash);
  const bool has_registry = slash != std::string_view::npos &&
                            (first.find_first_of(".:") != std::string_view::npos || first != to_lower(first));
  if (has_registry) path.remove_prefix(slash + 1);

  const bool well_formed =
      (!has_registry || is_word(first, ".:-[]")) && !path.empty() &&
      std::ranges::all_of(split(path, '/'), [](const std::string& part) { return is_word(part, "._-"); }) &&
      (tag == std::string_view::npos || is_word(name.substr(tag + 1), "._-")) &&
      (digest == std::string_view::npos || is_word(image.substr(digest + 1), ":+._-"));
  if (!well_formed) return Error{"invalid reference format"};
  if (path == to_lower(path)) return {};
  return Error{fmt::format("invalid reference format: repository name ({}{}) must be lowercase",
                           slash == std::string_view::npos ? "library/" : "", path)};
}

}  // namespace fauxlet::fakes::kubelet

#include "fakes/runtime/image_user.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {
namespace {

/// These official images of Docker Hub name no user, whatever their tag.
constexpr std::array<std::string_view, 6> kImagesOfRoot{"alpine", "busybox", "debian", "fedora", "nginx", "ubuntu"};

std::int64_t number_of_account(std::string_view account) {
  return parse_integer(account).value_or(account == "root" ? 0 : kUsualNonRootUser);
}

bool is_account(const std::string& account) {
  const std::int64_t number = number_of_account(account);
  return !account.empty() && !contains(account, " ") && number >= 0 &&
         number <= std::numeric_limits<std::int32_t>::max();
}

bool is_image_of_root(std::string_view image) {
  for (const std::string_view implied : {"docker.io/", "library/"}) {
    if (image.starts_with(implied)) image.remove_prefix(implied.size());
  }
  return !contains(image, "/") &&
         std::ranges::find(kImagesOfRoot, image.substr(0, image.find_first_of(":@"))) != kImagesOfRoot.end();
}

}  // namespace

Result<ImageUser> parse_image_user(std::string_view text) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.empty() || parts.size() > 2 || !std::ranges::all_of(parts, is_account))
    return Error{quote(text) + " is not USER or USER:GROUP, each a name or a number from 0 to 2147483647"};
  return ImageUser{.name = parse_integer(parts[0]) ? "" : parts[0],
                   .user = number_of_account(parts[0]),
                   .group = parts.size() == 2 ? number_of_account(parts[1]) : 0};
}

std::optional<ImageUser> find_image_user(std::span<const DeclaredUser> declared, std::string_view image) {
  for (const DeclaredUser& entry : declared) {
    if (matches_wildcard(entry.image, image)) return entry.user;
  }
  if (is_image_of_root(image)) return ImageUser();
  return std::nullopt;
}

}  // namespace fauxlet::fakes::runtime

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::runtime {

/// Stands for a user whose number is not known. It is that of distroless images that are not root's.
inline constexpr std::int64_t kUsualNonRootUser = 65532;

/// Whom an image's containers run as, unless they say otherwise.
struct ImageUser {
  /// Empty if the image gives a number.
  std::string name;
  std::int64_t user = 0;
  std::int64_t group = 0;
};

/// Reads what follows USER in a Dockerfile: `USER[:GROUP]`, each a name or a number.
Result<ImageUser> parse_image_user(std::string_view text);

struct DeclaredUser {
  /// `*` is a wildcard.
  std::string image;
  ImageUser user;
};

/// The first declaration that fits, or else root for a common base image; none if nothing is known.
std::optional<ImageUser> find_image_user(std::span<const DeclaredUser> declared, std::string_view image);

}  // namespace fauxlet::fakes::runtime

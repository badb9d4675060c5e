#include "fakes/platform/csi_names.hpp"

#include <fmt/format.h>

#include "src/wire/tls/secrets.hpp"

namespace fauxlet::fakes {
namespace {

std::string sha256_hex(std::string_view text) { return wire::tls::encode_hex(wire::tls::sha256(text)); }

}  // namespace

std::string attachment_name(std::string_view driver, std::string_view handle, std::string_view node) {
  return "csi-" + sha256_hex(fmt::format("{}{}{}", handle, driver, node));
}

std::string inline_volume_handle(std::string_view pod_uid, std::string_view volume) {
  return "csi-" + sha256_hex(fmt::format("{}{}", pod_uid, volume));
}

std::string csi_volume_directory(std::string_view driver, std::string_view handle) {
  return fmt::format("{}/{}/{}", kCsiDirectory, driver, sha256_hex(handle));
}

}  // namespace fauxlet::fakes

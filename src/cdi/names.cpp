#include "src/cdi/names.hpp"

#include <fmt/format.h>

#include <string>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::cdi {

namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_letter_or_digit(char c) { return is_letter(c) || (c >= '0' && c <= '9'); }

Result<> check_word(std::string_view role, std::string_view word, std::string_view punctuation) {
  if (word.empty()) return Error{fmt::format("the {} is empty", role)};
  if (!is_letter_or_digit(word.front()) || !is_letter_or_digit(word.back())) {
    return Error{fmt::format("the {} {} must start and end with a letter or digit", role, quote(word))};
  }
  for (const char c : word) {
    if (is_letter_or_digit(c) || punctuation.find(c) != std::string_view::npos) continue;
    return Error{fmt::format("the {} {} may hold only letters, digits and \"{}\"", role, quote(word), punctuation)};
  }
  return {};
}

Result<> check_kind_part(std::string_view role, std::string_view word) {
  if (!word.empty() && !is_letter(word.front())) {
    return Error{fmt::format("the {} {} must start with a letter", role, quote(word))};
  }
  return check_word(role, word, "_-.");
}

}  // namespace

Result<> check_kind(std::string_view kind) {
  const auto slash = kind.find('/');
  if (slash == std::string_view::npos) return Error{fmt::format("{} is not of the form vendor/class", quote(kind))};
  if (auto vendor = check_kind_part("vendor", kind.substr(0, slash)); !vendor) return vendor;
  return check_kind_part("class", kind.substr(slash + 1));
}

Result<> check_device_name(std::string_view name) { return check_word("device name", name, "_-.:"); }

Result<DeviceId> DeviceId::parse(std::string_view text) {
  const auto equals = text.find('=');
  if (equals == std::string_view::npos) {
    return Error{fmt::format("{} is not of the form vendor/class=name", quote(text))};
  }
  DeviceId id{std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
  if (auto kind = check_kind(id.kind); !kind) return kind.error();
  if (auto name = check_device_name(id.name); !name) return name.error();
  return id;
}

Result<std::vector<std::string>> annotated_devices(const std::map<std::string, std::string>& annotations) {
  std::vector<std::string> ids;
  for (const auto& [key, list] : annotations) {
    if (!key.starts_with("cdi.k8s.io/")) continue;
    for (std::string& id : split(list, ',')) {
      if (!DeviceId::parse(id)) return Error{"invalid CDI device name " + quote(id)};
      ids.push_back(std::move(id));
    }
  }
  return ids;
}

}  // namespace fauxlet::cdi

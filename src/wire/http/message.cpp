#include "src/wire/http/message.hpp"

#include <strings.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"

namespace fauxlet::wire::http {

namespace {

auto field_named(std::string_view name) {
  return [name](const Headers::Field& field) {
    return field.first.size() == name.size() && ::strncasecmp(field.first.c_str(), name.data(), name.size()) == 0;
  };
}

}  // namespace

bool Headers::has(std::string_view name) const { return std::ranges::any_of(fields_, field_named(name)); }

std::string_view Headers::get(std::string_view name) const {
  const auto found = std::ranges::find_if(fields_, field_named(name));
  return found == fields_.end() ? std::string_view() : found->second;
}

std::vector<std::string> Headers::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const Field& field : fields_) {
    if (field_named(name)(field)) values.push_back(field.second);
  }
  return values;
}

std::vector<std::string> Headers::items(std::string_view name) const {
  std::vector<std::string> items;
  for (const std::string& item : split(join(all(name), ","), ',')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

void Headers::set(std::string name, std::string value) {
  remove(name);
  add(std::move(name), std::move(value));
}

void Headers::remove(std::string_view name) { std::erase_if(fields_, field_named(name)); }

}  // namespace fauxlet::wire::http

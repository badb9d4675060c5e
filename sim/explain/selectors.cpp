#include "sim/explain/selectors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::explain {

using fakes::scheduler::Selector;

std::vector<std::string> conjuncts_of(std::string_view expression) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  int depth = 0;
  char quotation = '\0';
  for (std::size_t at = 0; at < expression.size(); ++at) {
    const std::string_view rest = expression.substr(at);
    const char letter = rest.front();
    if (quotation != '\0') {
      if (letter == '\\') ++at;
      if (letter == quotation) quotation = '\0';
      continue;
    }
    if (letter == '"' || letter == '\'') quotation = letter;
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
    if (depth != 0) continue;
    if (rest.starts_with("||") || rest.starts_with("? ") || rest.starts_with("//")) return {std::string(expression)};
    if (!rest.starts_with("&&")) continue;
    parts.emplace_back(trim(expression.substr(start, at - start)));
    start = ++at + 1;
  }
  parts.emplace_back(trim(expression.substr(start)));
  return parts;
}

std::vector<const Selector*> split_selectors(const std::vector<const Selector*>& selectors,
                                             const fakes::scheduler::Inventory& inventory) {
  std::vector<const Selector*> all;
  for (const Selector* selector : selectors) {
    if (!*selector) continue;
    Json written;
    for (const std::string& part : conjuncts_of((*selector)->expression())) {
      written.push(Json().set_at({"cel", "expression"}, part));
    }
    std::vector<const Selector*> parts = inventory.compile(written);
    if (!std::ranges::all_of(parts, [](const Selector* part) { return part->ok(); })) parts = {selector};
    all.insert(all.end(), parts.begin(), parts.end());
  }
  return all;
}

std::string value_text(const Json& typed_value) {
  if (typed_value.members().empty()) return "not set";
  if (typed_value.has("string")) return "'" + typed_value["string"].str() + "'";
  const Json& value = typed_value.has("value") ? typed_value["value"] : typed_value.members().front().value;
  return value.is_string() ? value.str() : value.dump();
}

std::string values_read(const Selector& selector, const fakes::scheduler::Device& device) {
  std::vector<std::string> values;
  for (const cel::DeviceField& field : selector->fields()) {
    const std::string name = field.domain + "/" + field.name;
    const Json& capacities = device.spec()["capacity"];
    const bool own_domain = field.domain == device.id().driver;
    const Json& capacity = capacities[own_domain && !capacities.has(name) ? field.name : name];
    const Json& value = field.kind == cel::DeviceField::Kind::Attribute ? device.attribute(name) : capacity;
    values.push_back(
        fmt::format("{} {}{}", own_domain ? field.name : name, value.is_null() ? "" : "= ", value_text(value)));
  }
  if (values.empty()) return fmt::format("driver = '{}'", device.id().driver);
  return join(values, ", ");
}

}  // namespace fauxlet::sim::explain

#include <map>
#include <utility>

#include "fauxlet/cel/device_selector.hpp"
#include "fauxlet/kube/quantity.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {
namespace {

using NamedValues = std::vector<std::pair<Value, Value>>;

/// A domain that the device lacks reads as an empty map, though it is not `in` the map.
class DomainMapping final : public Mapping {
 public:
  explicit DomainMapping(Value domains) : domains_(std::move(domains)) {}

  std::optional<Value> find(const Value& key) const override {
    static const Value empty = Value::of_map({});
    return domains_.mapping().find(key).value_or(empty);
  }
  bool contains(const Value& key) const override { return domains_.mapping().contains(key); }
  std::size_t size() const override { return domains_.mapping().size(); }
  std::vector<Value> keys() const override { return domains_.mapping().keys(); }

 private:
  Value domains_;
};

Value read_attribute(const Json& attribute) {
  if (attribute.has("version")) return read_semver(attribute["version"].str());
  for (const char* key : {"int", "bool", "string"}) {
    if (attribute.has(key)) return Value::from_json(attribute[key]);
  }
  for (const char* key : {"ints", "bools", "strings"}) {
    if (attribute.has(key)) return Value::from_json(attribute[key]);
  }
  std::vector<Value> versions;
  for (const Json& text : attribute["versions"].items()) versions.push_back(read_semver(text.str()));
  if (!versions.empty()) return Value::of_list(std::move(versions));
  return Value::of_error("unsupported attribute value");
}

Value read_capacity(const Json& capacity) { return quantity_value(kube::Quantity::of(capacity["value"])); }

Value by_domain(std::string_view driver, const Json& members, Value (*read)(const Json&)) {
  std::map<std::string, NamedValues> grouped;
  for (const auto& [name, member] : members.members()) {
    const std::size_t slash = name.find('/');
    const std::string domain = slash == std::string::npos ? std::string(driver) : name.substr(0, slash);
    grouped[domain].emplace_back(Value::of_string(name.substr(slash + 1)), read(member));
  }
  NamedValues domains;
  for (auto& [domain, values] : grouped)
    domains.emplace_back(Value::of_string(domain), Value::of_map(std::move(values)));
  return Value::of_mapping(std::make_shared<DomainMapping>(Value::of_map(std::move(domains))));
}

}  // namespace

Device::Device(std::string_view driver, const Json& device)
    : value_(Value::of_map({
          {Value::of_string("driver"), Value::of_string(std::string(driver))},
          {Value::of_string("allowMultipleAllocations"), Value::of_bool(device["allowMultipleAllocations"].boolean())},
          {Value::of_string("attributes"), by_domain(driver, device["attributes"], read_attribute)},
          {Value::of_string("capacity"), by_domain(driver, device["capacity"], read_capacity)},
      })) {}

}  // namespace fauxlet::cel

#include "src/cel/access.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include "src/cel/values/comparison.hpp"
#include "src/cel/values/contents.hpp"
#include "src/cel/values/spelling.hpp"

namespace fauxlet::cel {
namespace {

std::optional<Value> find_item(const std::vector<Value>& items, const Value& index) {
  if (!is_number(index)) return Value::of_error("unsupported index type '" + index.type_name() + "' in list");
  const double position = index.is(Value::Kind::Double) ? index.real() : static_cast<double>(index.integer());
  if (position != std::trunc(position)) return Value::of_error("unsupported index value " + spell(index) + " in list");
  if (position < 0 || position >= static_cast<double>(items.size())) return std::nullopt;
  return items[static_cast<std::size_t>(position)];
}

std::optional<Value> find_part(const Value& container, const Value& key) {
  if (container.is(Value::Kind::Map)) return container.mapping().find(key);
  if (container.is(Value::Kind::List)) return find_item(container.items(), key);
  return std::nullopt;
}

Value missing_part(const Value& container, const Value& key) {
  return Value::of_error((container.is(Value::Kind::List) ? "index out of bounds: " : "no such key: ") + spell(key));
}

}  // namespace

Value read_part(const Value& container, const Value& key, Environment::Dialect dialect) {
  if (container.is(Value::Kind::Optional)) return read_optional_part(container, key, dialect);
  std::optional<Value> part = find_part(container, key);
  return part ? *std::move(part) : missing_part(container, key);
}

Value read_optional_part(const Value& container, const Value& key, Environment::Dialect dialect) {
  if (container.is(Value::Kind::Optional)) {
    return container.present() != nullptr ? read_optional_part(*container.present(), key, dialect) : container;
  }
  if (std::optional<Value> part = find_part(container, key)) {
    return part->is(Value::Kind::Error) ? *std::move(part) : Value::of_optional(*std::move(part));
  }
  // Kubernetes lets one ask a scalar for a field.
  const bool may_ask =
      container.is(Value::Kind::Map) || container.is(Value::Kind::List) || dialect == Environment::Dialect::Kubernetes;
  return may_ask ? Value::none() : missing_part(container, key);
}

}  // namespace fauxlet::cel

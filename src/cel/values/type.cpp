#include "fauxlet/cel/type.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::cel {

struct Type::Node {
  Kind kind;
  std::string name;
  std::vector<Type> parameters = {};
  std::vector<Field> fields = {};
  std::uint64_t max_size = 0;
};

namespace {

constexpr std::array<std::string_view, 17> kKindNames = {"dyn",
                                                         "null_type",
                                                         "bool",
                                                         "int",
                                                         "uint",
                                                         "double",
                                                         "string",
                                                         "bytes",
                                                         "google.protobuf.Duration",
                                                         "google.protobuf.Timestamp",
                                                         "list",
                                                         "map",
                                                         "object",
                                                         "optional_type",
                                                         "type",
                                                         "opaque",
                                                         "parameter"};

bool has_size(Type::Kind kind) {
  using enum Type::Kind;
  return kind == Dyn || kind == String || kind == Bytes || kind == List || kind == Map;
}

}  // namespace

Type::Type() : Type(Kind::Dyn) {}

Type::Type(Kind kind) {
  // Never freed and never counted, so that threads do not contend for them.
  static const auto* const plain = [] {
    auto* nodes = new std::vector<Node>;
    for (std::size_t index = 0; index < kKindNames.size(); ++index) {
      const auto each = static_cast<Kind>(index);
      nodes->push_back(
          {.kind = each, .name = std::string(kKindNames[index]), .max_size = has_size(each) ? kUnbounded : 0});
    }
    return nodes;
  }();
  node_ = std::shared_ptr<const Node>(std::shared_ptr<const Node>(), &(*plain)[static_cast<std::size_t>(kind)]);
}

Type::Type(Kind kind, std::string name, std::vector<Type> parameters)
    : node_(std::make_shared<Node>(
          Node{kind, std::move(name), std::move(parameters), {}, has_size(kind) ? kUnbounded : 0})) {}

Type Type::list(Type item) { return {Kind::List, "list", {std::move(item)}}; }

Type Type::map(Type key, Type value) { return {Kind::Map, "map", {std::move(key), std::move(value)}}; }

Type Type::optional(Type value) { return {Kind::Optional, "optional_type", {std::move(value)}}; }

Type Type::object(std::string name, std::vector<Field> fields) {
  return Type(std::make_shared<Node>(Node{Kind::Object, std::move(name), {}, std::move(fields)}));
}

Type Type::with_max_size(std::uint64_t size) const {
  auto node = std::make_shared<Node>(*node_);
  node->max_size = size;
  return Type(std::move(node));
}

Type::Kind Type::kind() const { return node_->kind; }
const std::string& Type::name() const { return node_->name; }
const std::vector<Type>& Type::parameters() const { return node_->parameters; }
const std::vector<Type::Field>& Type::fields() const { return node_->fields; }
std::uint64_t Type::max_size() const { return node_->max_size; }

const Type::Field* Type::field(std::string_view name) const {
  const auto found = std::ranges::find(node_->fields, name, &Field::name);
  return found == node_->fields.end() ? nullptr : &*found;
}

std::string Type::str() const {
  if (kind() == Kind::Null) return "null";
  if (kind() == Kind::Duration) return "duration";
  if (kind() == Kind::Timestamp) return "timestamp";
  if (parameters().empty()) return name();
  std::vector<std::string> parts;
  for (const Type& parameter : parameters()) parts.push_back(parameter.str());
  return name() + "(" + join(parts, ", ") + ")";
}

bool Type::operator==(const Type& other) const {
  return node_ == other.node_ ||
         (kind() == other.kind() && name() == other.name() && parameters() == other.parameters());
}

}  // namespace fauxlet::cel

#include "src/cel/library/overload.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "src/cel/library/libraries.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {
namespace {

class SignatureReader {
 public:
  explicit SignatureReader(const Function& function) : function_(function), rest_(function.signatures) {}

  void read_into(std::vector<Overload>& overloads) {
    do {
      std::vector<Type> parameters;
      const bool has_receiver = !accept("(");
      if (has_receiver) {
        parameters.push_back(type());
        accept(".(");
      }
      for (Type& parameter : types()) parameters.push_back(std::move(parameter));
      overloads.push_back({&function_, has_receiver, std::move(parameters), type()});
    } while (accept("|"));
  }

 private:
  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return true;
  }

  /// Up to and with the closing parenthesis.
  std::vector<Type> types() {
    std::vector<Type> all;
    while (!accept(")")) {
      all.push_back(type());
      accept(",");
    }
    return all;
  }

  Type type() {
    using enum Type::Kind;
    constexpr std::pair<std::string_view, Type::Kind> kPlain[] = {
        {"string", String}, {"bool", Bool}, {"int", Int},           {"uint", Uint},          {"double", Double},
        {"bytes", Bytes},   {"dyn", Dyn},   {"duration", Duration}, {"timestamp", Timestamp}};
    constexpr std::pair<std::string_view, Type::Kind> kGeneric[] = {
        {"list(", List}, {"map(", Map}, {"optional(", Optional}, {"type(", Meta}};
    constexpr std::pair<std::string_view, std::string_view> kOpaque[] = {
        {"quantity", kQuantityType},  {"semver", kSemverType}, {"url", kUrlType},  {"authorizer", kAuthorizerType},
        {"format", kNamedFormatType}, {"ip", kIpType},         {"cidr", kCidrType}};
    for (const auto& [word, kind] : kPlain) {
      if (accept(word)) return Type(kind);
    }
    for (const auto& [word, kind] : kGeneric) {
      if (accept(word)) return {kind, Type(kind).name(), types()};
    }
    for (const auto& [word, name] : kOpaque) {
      if (accept(word)) return {Opaque, std::string(name)};
    }
    for (const char* letter : {"A", "B"}) {
      if (accept(letter)) return {Parameter, letter};
    }
    throw std::logic_error("malformed signature of " + std::string(function_.name));
  }

  const Function& function_;
  std::string_view rest_;
};

bool takes(const Type& parameter, const Value& value) {
  switch (parameter.kind()) {
    case Type::Kind::Dyn:
    case Type::Kind::Parameter:
      return true;
    case Type::Kind::Bool:
      return value.is(Value::Kind::Bool);
    case Type::Kind::Int:
      return value.is(Value::Kind::Int);
    case Type::Kind::Uint:
      return value.is(Value::Kind::Uint);
    case Type::Kind::Double:
      return value.is(Value::Kind::Double);
    case Type::Kind::String:
      return value.is(Value::Kind::String);
    case Type::Kind::Bytes:
      return value.is(Value::Kind::Bytes);
    case Type::Kind::Duration:
      return value.is(Value::Kind::Duration);
    case Type::Kind::Timestamp:
      return value.is(Value::Kind::Timestamp);
    case Type::Kind::Map:
      return value.is(Value::Kind::Map);
    case Type::Kind::Optional:
      return value.is(Value::Kind::Optional);
    case Type::Kind::Opaque:
      return value.is(Value::Kind::Opaque) && value.opaque().type_name() == parameter.name();
    case Type::Kind::List:
      return value.is(Value::Kind::List) &&
             (value.items().empty() || takes(parameter.parameters()[0], value.items()[0]));
    default:
      return false;
  }
}

}  // namespace

std::vector<Overload> find_overloads(std::string_view name, const Environment& environment) {
  const Environment::Dialect dialect = environment.dialect;
  std::vector<Overload> overloads;
  for (const auto library :
       {operator_functions, conversion_functions, optional_functions, string_functions, format_functions,
        regex_functions, list_functions, time_functions, quantity_functions, semver_functions, network_functions,
        url_functions, named_format_functions, authorizer_functions}) {
    for (const Function& function : library()) {
      if (function.name != name || function.only_in.value_or(dialect) != dialect) continue;
      if (function.needs == nullptr || dialect == Environment::Dialect::Unchecked || environment.*function.needs)
        SignatureReader(function).read_into(overloads);
    }
  }
  return overloads;
}

const Overload* dispatch(const std::vector<Overload>& overloads, Arguments arguments) {
  for (const Overload& overload : overloads) {
    if (std::ranges::equal(overload.parameters, arguments, takes)) return &overload;
  }
  return nullptr;
}

}  // namespace fauxlet::cel

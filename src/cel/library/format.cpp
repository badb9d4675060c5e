// string.format(list). Kubernetes has the first edition of it, and the specification the second.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/values/comparison.hpp"
#include "src/cel/values/contents.hpp"
#include "src/cel/values/spelling.hpp"

namespace fauxlet::cel {
namespace {

constexpr int kDefaultPrecision = 6;
constexpr int kLargestPrecision = 1000;

struct Clause {
  char verb = 0;
  int precision = kDefaultPrecision;
};

/// Reads what follows a percent sign.
Result<Clause> take_clause(std::string_view& rest) {
  Clause clause;
  if (rest.starts_with('.')) {
    const std::size_t end = std::min(rest.find_first_not_of("0123456789", 1), rest.size());
    const auto precision = parse_integer(rest.substr(1, end - 1));
    if (!precision || *precision > kLargestPrecision)
      return Error{"could not parse formatting clause: error while parsing precision"};
    clause.precision = static_cast<int>(*precision);
    rest.remove_prefix(end);
  }
  if (rest.empty()) return Error{"unexpected end of string"};
  clause.verb = rest[0];
  if (!contains("sdfebxXo", rest.substr(0, 1))) {
    return Error{"could not parse formatting clause: unrecognized formatting clause " + quote(rest.substr(0, 1))};
  }
  rest.remove_prefix(1);
  return clause;
}

/// Replaces each clause with what `fill` gives for it and its number.
Result<std::string> expand(std::string_view rest, std::size_t arguments,
                           const std::function<Result<std::string>(Clause, std::size_t)>& fill) {
  std::string text;
  for (std::size_t used = 0; !rest.empty();) {
    const bool escaped = rest.starts_with("%%");
    const char first = rest[0];
    rest.remove_prefix(escaped ? 2 : 1);
    if (escaped || first != '%') {
      text += first;
      continue;
    }
    if (used == arguments) return Error{fmt::format("index {} out of range", used)};
    const Result<Clause> clause = take_clause(rest);
    if (!clause) return clause.error();
    Result<std::string> filled = fill(*clause, used++);
    if (!filled) return filled;
    text += *filled;
  }
  return text;
}

/// `type` is named as by `type(x)`.
Result<> check_clause(char verb, const std::string& type, bool first_edition) {
  const bool is_integer = type == "int" || type == "uint";
  bool takes = is_integer;
  if (verb == 's')
    takes = type != "optional_type" && type != "google.protobuf.Any" && !type.starts_with("kubernetes.") &&
            !type.starts_with("net.");
  if (verb == 'd') takes = is_integer || (!first_edition && type == "double");
  if (verb == 'f' || verb == 'e') takes = type == "double" || (first_edition ? type == "string" : is_integer);
  if (verb == 'b') takes = is_integer || type == "bool";
  if (verb == 'x' || verb == 'X') takes = is_integer || type == "string" || type == "bytes";
  if (takes) return {};
  return Error{fmt::format("error during formatting: the %{} clause cannot be used on {}", verb, type)};
}

bool is_infinite_or_nan(const Value& value) { return value.is(Value::Kind::Double) && !std::isfinite(value.real()); }

std::string name_of_limit(double number) { return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity"; }

std::string show(const Value& value, bool first_edition);

/// The first edition writes what is inside a list or a map as literals.
std::string show_inside(const Value& value, bool first_edition) {
  if (!first_edition) return show(value, first_edition);
  switch (value.kind()) {
    case Value::Kind::String:
      return quote(value.text());
    case Value::Kind::Bytes:
      return "b" + quote(value.text());
    case Value::Kind::Double:
      return is_infinite_or_nan(value) ? quote(spell(value)) : fmt::format("{:f}", value.real());
    case Value::Kind::Duration:
      return "duration(" + quote(spell(value)) + ")";
    case Value::Kind::Timestamp:
      return "timestamp(" + quote(spell(value)) + ")";
    default:
      return show(value, first_edition);
  }
}

std::string show(const Value& value, bool first_edition) {
  std::vector<std::string> parts;
  if (value.is(Value::Kind::List)) {
    for (const Value& item : value.items()) parts.push_back(show_inside(item, first_edition));
    return "[" + join(parts, ", ") + "]";
  }
  if (value.is(Value::Kind::Map)) {
    for (const Value& key : value.mapping().keys()) {
      parts.push_back(show_inside(key, first_edition) + (first_edition ? ":" : ": ") +
                      show_inside(value.mapping().find(key).value(), first_edition));
    }
    std::ranges::sort(parts);
    return "{" + join(parts, ", ") + "}";
  }
  return is_infinite_or_nan(value) && !first_edition ? name_of_limit(value.real()) : spell(value);
}

Result<std::string> show_real(const Value& value, Clause clause) {
  if (value.is(Value::Kind::String)) {
    if (value.text() == "NaN" || value.text() == "Infinity" || value.text() == "-Infinity") return value.text();
    return Error{fmt::format("error during formatting: the %{} clause cannot be used on string", clause.verb)};
  }
  if (is_infinite_or_nan(value)) return name_of_limit(value.real());
  const double number = value.is(Value::Kind::Double) ? value.real() : std::stod(spell(value));
  return clause.verb == 'f' ? fmt::format("{:.{}f}", number, clause.precision)
                            : fmt::format("{:.{}e}", number, clause.precision);
}

std::string show_in_base(const Value& value, char verb) {
  if (is_number(value) || value.is(Value::Kind::Bool)) {
    const std::string pattern = fmt::format("{{:{}}}", verb);
    return value.is(Value::Kind::Int) ? fmt::format(fmt::runtime(pattern), value.integer())
                                      : fmt::format(fmt::runtime(pattern), value.unsigned_integer());
  }
  std::string digits;
  for (const unsigned char byte : value.text())
    digits += verb == 'x' ? fmt::format("{:02x}", byte) : fmt::format("{:02X}", byte);
  return digits;
}

template <bool FirstEdition>
Value format_text(Arguments in) {
  const std::vector<Value>& items = in[1].items();
  const auto text = expand(in[0].text(), items.size(), [&](Clause clause, std::size_t index) -> Result<std::string> {
    const Value& item = items[index];
    if (const Result<> usable = check_clause(clause.verb, item.type_name(), FirstEdition); !usable)
      return usable.error();
    if (clause.verb == 's' || clause.verb == 'd') return show(item, FirstEdition);
    if (clause.verb == 'f' || clause.verb == 'e') return show_real(item, clause);
    return show_in_base(item, clause.verb);
  });
  return text ? Value::of_string(*text) : Value::of_error(text.error().message);
}

constexpr Function kFormats[] = {
    {"format", "string.(list(dyn)) string", format_text<true>, Price::Scan, Environment::Dialect::Kubernetes},
    {"format", "string.(list(dyn)) string", format_text<false>, Price::Scan, Environment::Dialect::Unchecked},
};

}  // namespace

std::span<const Function> format_functions() { return kFormats; }

Result<> check_format(std::string_view pattern, const std::vector<Type>& arguments) {
  std::size_t used = 0;
  const auto text = expand(pattern, arguments.size(), [&](Clause clause, std::size_t index) -> Result<std::string> {
    used = index + 1;
    if (arguments[index] == Type()) return "";
    if (const Result<> usable = check_clause(clause.verb, arguments[index].name(), true); !usable)
      return usable.error();
    return "";
  });
  if (!text) return text.error();
  if (used == arguments.size()) return {};
  return Error{
      fmt::format("too many arguments supplied to string.format (expected {}, got {})", used, arguments.size())};
}

}  // namespace fauxlet::cel

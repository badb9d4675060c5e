#include <fmt/format.h>

#include <optional>
#include <vector>

#include "src/cel/analysis/analysis.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/values/spelling.hpp"

namespace fauxlet::cel {
namespace {

/// Of every `stride`th operand.
void require_one_type(const Expr& aggregate, std::size_t first, std::size_t stride) {
  std::optional<Type> common;
  for (std::size_t index = first; index < aggregate.operands.size(); index += stride) {
    const Expr& entry = aggregate.operands[index];
    const bool unwraps = entry.is_optional_entry && entry.type.kind() == Type::Kind::Optional;
    const Type& type = unwraps ? entry.type.parameters()[0] : entry.type;
    if (!common) common = type;
    if (*common != type)
      throw Rejection{entry.offset, fmt::format("expected type '{}' but found '{}'", common->str(), type.str())};
  }
}

void check_format_call(const Expr& call) {
  if (!call.operands[0].is_string_constant() || !call.operands[1].is(Expr::Kind::List)) return;
  std::vector<Type> types;
  for (const Expr& argument : call.operands[1].operands) types.push_back(argument.type);
  const Result<> usable = check_format(call.operands[0].value.text(), types);
  if (!usable) throw Rejection{call.offset, usable.error().message};
}

void check_last_argument(const Expr& call) {
  if (call.operands.empty() || !call.operands.back().is_string_constant()) return;
  const Expr& argument = call.operands.back();
  Value read;
  if (call.name == "duration") read = read_duration(argument.value.text());
  if (call.name == "timestamp") read = read_timestamp(argument.value.text());
  if (call.name == "matches") read = check_regex(argument.value.text());
  if (read.is(Value::Kind::Error)) throw Rejection{argument.offset, fmt::format("invalid {} argument", call.name)};
}

void check_find_call(const Expr& call) {
  const Expr& pattern = call.operands[1];
  if (!pattern.is_string_constant()) return;
  if (const Value read = check_regex(pattern.value.text()); read.is(Value::Kind::Error))
    throw Rejection{pattern.offset, read.text()};
}

void check_literals_within(const Expr& expr, bool may_mix) {
  if (expr.is(Expr::Kind::Call)) {
    check_last_argument(expr);
    if (expr.name == "find" || expr.name == "findAll") check_find_call(expr);
    if (expr.name == "format") {
      check_format_call(expr);
      may_mix = true;
    }
  } else if (expr.is(Expr::Kind::List) && !may_mix) {
    require_one_type(expr, 0, 1);
  } else if (expr.is(Expr::Kind::Map) && !may_mix) {
    require_one_type(expr, 0, 2);
    require_one_type(expr, 1, 2);
  }
  for (const Expr& operand : expr.operands) check_literals_within(operand, may_mix);
}

}  // namespace

void check_literals(const Expr& expr) { check_literals_within(expr, false); }

}  // namespace fauxlet::cel

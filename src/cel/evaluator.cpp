#include "src/cel/evaluator.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cel/access.hpp"
#include "src/cel/analysis/cost.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/loop_result.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {
namespace {

constexpr std::size_t kMostArguments = 4;
constexpr std::uint64_t kDeepestValue = 256;
constexpr std::uint64_t kHeaviestValue = 2 * kLongestList;
/// Some work is cheap by Kubernetes's prices however large its values are, so it is metered apart.
constexpr std::uint64_t kWorkLimit = 50'000'000;

/// Unlike an error value, this ends the evaluation whatever surrounds it.
struct Cancelled {
  const char* reason;
};

bool failed(const Value& value) { return value.is(Value::Kind::Error); }

Value mismatch(const Expr& call, Arguments arguments) {
  if (std::isalpha(static_cast<unsigned char>(call.name[0])) == 0) return no_such_overload();
  std::vector<std::string> types;
  for (const Value& argument : arguments) types.push_back(argument.type_name());
  return Value::of_error("no such overload: " + call.name + "(" + join(types, ", ") + ")");
}

bool is_specified_key(const Value& key) {
  using enum Value::Kind;
  return key.is(Bool) || key.is(Int) || key.is(Uint) || key.is(String);
}

class Evaluator {
 public:
  Evaluator(Environment::Dialect dialect, std::vector<Value> slots, std::uint64_t cost_limit)
      : dialect_(dialect), slots_(std::move(slots)), cost_limit_(cost_limit) {}

  std::uint64_t cost() const { return cost_.value; }

  Value evaluate(const Expr& expr) {
    using enum Expr::Kind;
    work(1);
    switch (expr.kind) {
      case Constant:
        charge(expr.folded_cost);
        return expr.value;
      case Name:
      case Variable:
        charge(1);
        return slots_[expr.slot];
      case Select:
      case OptionalSelect:
      case Index:
      case OptionalIndex:
        return part(expr);
      case Has:
        return has(expr);
      case Call:
        return bounded(call(expr));
      case Fallback:
        return fallback(expr);
      case And:
      case Or:
        return logical(expr);
      case Conditional:
        return conditional(expr);
      case List:
        return bounded(list(expr));
      case Map:
        return bounded(map(expr));
      case Loop:
        return bounded(loop(expr));
      case Bind:
        slots_[expr.slot] = evaluate(expr.operands[0]);
        return evaluate(expr.body());
      case OptMap:
      case OptFlatMap:
        break;
    }
    return bounded(map_optional(expr));
  }

 private:
  void charge(Amount cost) {
    cost_ = cost_ + cost;
    if (cost_ > cost_limit_) throw Cancelled{"actual cost limit exceeded"};
  }

  void work(std::uint64_t steps) {
    work_ += steps;
    if (work_ > kWorkLimit) throw Cancelled{"too much work"};
  }

  static Value bounded(Value value) {
    if (value.depth() > kDeepestValue || value.weight() > kHeaviestValue) return too_large();
    return value;
  }

  Value part(const Expr& expr) {
    Value container = evaluate(expr.operands[0]);
    if (failed(container)) return container;
    Value key = expr.operands.size() == 2 ? evaluate(expr.operands[1]) : expr.value;
    if (failed(key)) return key;
    charge(1);
    work(key.weight());
    const bool optional = expr.is(Expr::Kind::OptionalSelect) || expr.is(Expr::Kind::OptionalIndex);
    return optional ? read_optional_part(container, key, dialect_) : read_part(container, key, dialect_);
  }

  Value has(const Expr& expr) {
    Value object = evaluate(expr.operands[0]);
    if (failed(object)) return object;
    const Value field = read_optional_part(object, expr.value, dialect_);
    return failed(field) ? field : Value::of_bool(field.present() != nullptr);
  }

  Value call(const Expr& expr) {
    if (expr.overloads.empty()) return no_such_overload();
    std::array<Value, kMostArguments> values;
    const Arguments arguments(values.data(), expr.operands.size());
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      values.at(index) = evaluate(expr.operands[index]);
      if (failed(values[index])) return values[index];
    }
    const Overload* overload = dispatch(expr.overloads, arguments);
    if (overload == nullptr) return mismatch(expr, arguments);

    // Whatever can be priced beforehand is, so that a call beyond the limit is not made.
    const Price price = overload->function->price;
    const bool priced_by_result = price == Price::Join || price == Price::Allocate;
    if (!priced_by_result) charge(actual_call_cost(price, arguments, {}));
    work(work_of(price, arguments));
    Value result = overload->function->implementation(arguments);
    if (priced_by_result) charge(actual_call_cost(price, arguments, result));
    if (price != Price::Unit) work(result.weight());
    return result;
  }

  static std::uint64_t work_of(Price price, Arguments arguments) {
    std::uint64_t steps = 0;
    for (const Value& argument : arguments) {
      if (price != Price::Unit || argument.depth() == 0) steps += argument.weight();
    }
    const bool compares_pairs = price == Price::Pairs || price == Price::PairsTwice || price == Price::Sort;
    return compares_pairs ? steps * arguments.back().items().size() : steps;
  }

  Value fallback(const Expr& expr) {
    Value first = evaluate(expr.operands[0]);
    if (failed(first)) return first;
    if (!first.is(Value::Kind::Optional)) return no_such_overload();
    if (first.present() == nullptr) return evaluate(expr.operands[1]);
    return expr.name == "or" ? first : *first.present();
  }

  Value logical(const Expr& expr) {
    LogicalFold verdict(expr.is(Expr::Kind::Or));
    for (const Expr& operand : expr.operands) {
      if (verdict.add(evaluate(operand))) break;
    }
    return verdict.value();
  }

  /// A bool or an error.
  Value test(const Expr& condition) {
    const Value value = evaluate(condition);
    return value.is(Value::Kind::Bool) || failed(value) ? value : no_such_overload();
  }

  Value conditional(const Expr& expr) {
    const Value condition = test(expr.operands[0]);
    return failed(condition) ? condition : evaluate(expr.operands[condition.is_true() ? 1 : 2]);
  }

  /// Nothing for an optional entry that is empty.
  std::optional<Value> entry(const Expr& expr) {
    Value value = evaluate(expr);
    if (!expr.is_optional_entry || failed(value)) return value;
    if (!value.is(Value::Kind::Optional))
      return Value::of_error("cannot initialize optional entry from non-optional value");
    return value.present() != nullptr ? std::optional(*value.present()) : std::nullopt;
  }

  Value list(const Expr& expr) {
    charge(kListCost);
    std::vector<Value> items;
    for (const Expr& operand : expr.operands) {
      std::optional<Value> item = entry(operand);
      if (item && failed(*item)) return *item;
      if (item) items.push_back(*std::move(item));
    }
    return Value::of_list(std::move(items));
  }

  /// Kubernetes takes any key, and a repeated one; the specification does not.
  Value map(const Expr& expr) {
    charge(kMapCost);
    const bool strict = dialect_ == Environment::Dialect::Unchecked;
    std::vector<std::pair<Value, Value>> entries;
    for (std::size_t index = 0; index < expr.operands.size(); index += 2) {
      Value key = evaluate(expr.operands[index]);
      if (failed(key)) return key;
      if (strict && !is_specified_key(key)) return Value::of_error("unsupported key type: " + key.type_name());
      work(key.weight() * (is_specified_key(key) ? 1 : entries.size()));
      std::optional<Value> value = entry(expr.operands[index + 1]);
      if (value && failed(*value)) return *value;
      if (value) entries.emplace_back(std::move(key), *std::move(value));
    }
    const std::size_t count = entries.size();
    const Value result = Value::of_map(std::move(entries));
    return strict && result.mapping().size() != count ? Value::of_error("repeated key in a map") : result;
  }

  Value loop(const Expr& expr) {
    Value range = evaluate(expr.operands[0]);
    if (failed(range)) return range;
    const bool is_map = range.is(Value::Kind::Map);
    if (!is_map && !range.is(Value::Kind::List))
      return Value::of_error("got '" + range.type_name() + "', expected iterable type");

    const std::vector<Value> keys = is_map ? range.mapping().keys() : std::vector<Value>();
    const std::vector<Value>& items = is_map ? keys : range.items();
    work(keys.size());
    const LoopOverhead overhead = overhead_of(expr.loop);
    charge(overhead.once);
    LoopResult result(expr.loop);
    for (std::size_t index = 0; index < items.size(); ++index) {
      const bool pair = expr.locals.size() == 2;
      slots_[expr.slot] = pair && !is_map ? Value::of_int(static_cast<std::int64_t>(index)) : items[index];
      if (pair) slots_[expr.slot + 1] = is_map ? range.mapping().find(items[index]).value() : items[index];
      if (step(expr, overhead.per_step, result)) break;
    }
    return result.finish();
  }

  /// True once the loop can end.
  bool step(const Expr& expr, Amount overhead, LoopResult& result) {
    Value body = expr.filter() != nullptr ? test(*expr.filter()) : Value::of_bool(true);
    const bool is_wanted = body.is_true();
    if (is_wanted) body = evaluate(expr.body());
    const bool counts_matches = expr.loop == Expr::Loop::Filter || expr.loop == Expr::Loop::ExistsOne;
    charge(is_wanted && (!counts_matches || body.is_true()) ? overhead : 1);
    if (expr.loop == Expr::Loop::ToEntries) work(body.weight());
    return (is_wanted || failed(body)) && result.add(slots_[expr.slot], std::move(body));
  }

  Value map_optional(const Expr& expr) {
    Value optional = evaluate(expr.operands[0]);
    if (failed(optional)) return optional;
    if (!optional.is(Value::Kind::Optional)) return no_such_overload();
    charge(1);
    if (optional.present() == nullptr) return optional;
    slots_[expr.slot] = *optional.present();
    const Value body = evaluate(expr.body());
    return expr.is(Expr::Kind::OptFlatMap) || failed(body) ? body : Value::of_optional(body);
  }

  Environment::Dialect dialect_;
  std::vector<Value> slots_;
  Amount cost_limit_;
  Amount cost_ = 0;
  std::uint64_t work_ = 0;
};

bool is_conversion(const Expr& expr) {
  constexpr std::array<std::string_view, 10> kNames = {"bool", "bytes",  "double",    "duration", "dyn",
                                                       "int",  "string", "timestamp", "type",     "uint"};
  return expr.is(Expr::Kind::Call) && std::ranges::binary_search(kNames, std::string_view(expr.name));
}

}  // namespace

Evaluation evaluate_tree(const Expr& expr, Environment::Dialect dialect, std::vector<Value> slots,
                         std::uint64_t cost_limit) {
  Evaluator evaluator(dialect, std::move(slots), cost_limit);
  try {
    Value value = evaluator.evaluate(expr);
    if (failed(value)) return {Error{value.text()}, evaluator.cost()};
    return {std::move(value), evaluator.cost()};
  } catch (const Cancelled& cancelled) {
    return {Error{std::string("operation cancelled: ") + cancelled.reason}, evaluator.cost(), true};
  }
}

void fold_constants(Expr& expr, Environment::Dialect dialect) {
  for (Expr& operand : expr.operands) fold_constants(operand, dialect);
  const bool is_reader = expr.is(Expr::Kind::Call) && (expr.name == "quantity" || expr.name == "semver");
  if (!is_reader && !is_conversion(expr) && !expr.is(Expr::Kind::List) && !expr.is(Expr::Kind::Map)) return;
  const auto is_literal = [](const Expr& operand) {
    return operand.is(Expr::Kind::Constant) && operand.folded_cost == 0;
  };
  if (!std::ranges::all_of(expr.operands, is_literal)) return;

  const Evaluation folded = evaluate_tree(expr, dialect, {}, kUnbounded);
  if (!folded.value) {
    if (is_conversion(expr) && dialect == Environment::Dialect::Kubernetes)
      throw Rejection{expr.offset, folded.value.error().message};
    return;
  }
  expr.kind = Expr::Kind::Constant;
  expr.value = *folded.value;
  expr.folded_cost = is_reader ? folded.cost : 0;
  expr.operands.clear();
}

}  // namespace fauxlet::cel

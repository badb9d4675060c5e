#include "src/cel/analysis/cost.hpp"

#include "src/cel/library/libraries.hpp"
#include "src/cel/values/comparison.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {
namespace {

/// So that one expression can make two.
constexpr std::uint64_t kAccessCheckCost = 350'000;
constexpr double kPerCharacter = 0.1;
constexpr double kPerPatternCharacter = 0.25;
constexpr std::uint64_t kAddressBytes = 16;
constexpr std::uint64_t kLongestFormatPattern = 128;
constexpr std::uint64_t kTypicalFormatPattern = 60;
constexpr std::uint64_t kLongestFormatName = 64;

Amount scan(Amount size) { return size.scaled(kPerCharacter); }

/// The prices that follow from the sizes of the first two arguments alone.
Amount cost_by_sizes(Price price, Amount first, Amount second) {
  switch (price) {
    case Price::Scan:
    case Price::Rewrite:
    case Price::Encode:
    case Price::Decode:
    case Price::Quote:
      return scan(first);
    case Price::ScanTwice:
    case Price::Replace:
    case Price::Split:
      return first.scaled(2 * kPerCharacter);
    case Price::Affix:
      return scan(second);
    case Price::Concatenate:
      return scan(first + second);
    case Price::Compare:
    case Price::Equal:
      return scan(std::min(first, second));
    case Price::Membership:
      return second;
    case Price::Substring:
      return scan(first) * scan(second);
    case Price::Match:
    case Price::Find:
      return scan(first + 1) * second.scaled(kPerPatternCharacter);
    case Price::ContainsAddress:
      return scan(2 * kAddressBytes) + scan(second);
    case Price::ContainsNetwork:
      return scan(2 * kAddressBytes) + scan(kAddressBytes) + 1 + scan(second);
    case Price::Pairs:
      return first * second + 1;
    case Price::PairsTwice:
      return first * second * 2 + 1;
    case Price::Sort:
      return first * first * 2 + kListCost + 1;
    default:
      return 1;
  }
}

SizeRange size_after_replace(SizeRange text, SizeRange from, SizeRange to) {
  SizeRange size{.min = 0, .max = text.max};
  if (from.min == 0) {
    size.max = (text.max + 1) * to.max + text.max;
  } else if (to.max > from.min) {
    const bool has_rest = text.max.value % from.min.value != 0;
    size.max = (Amount(text.max.value / from.min.value) + (has_rest ? 1 : 0)) * to.max;
  }
  if (from.max <= to.min) size.min = text.min;
  return size;
}

std::optional<SizeRange> result_size(Price price, std::span<const ArgumentEstimate> arguments) {
  if (arguments.empty()) return std::nullopt;
  const SizeRange first = arguments[0].size;
  switch (price) {
    case Price::Rewrite:
      return first;
    case Price::Find:
      return SizeRange{0, first.max};
    case Price::Encode:
      return SizeRange{first.min, first.max * 4};
    case Price::Decode:
      return SizeRange{first.min.value / 4, first.max};
    case Price::Quote:
      return SizeRange{first.min + 2, first.max * 2 + 2};
    case Price::Concatenate:
    case Price::Append:
      return SizeRange{first.min + arguments[1].size.min, first.max + arguments[1].size.max};
    case Price::Replace:
      return size_after_replace(first, arguments[1].size, arguments[2].size);
    case Price::Split:
      return SizeRange{0, arguments.size() > 2 && arguments[2].literal
                              ? static_cast<std::uint64_t>(*arguments[2].literal)
                              : first.max};
    default:
      return std::nullopt;
  }
}

Amount estimate_traversal(const ArgumentEstimate& target) {
  if (target.type.parameters().empty()) return scan(target.size.max);
  const Type::Kind item = target.type.parameters()[0].kind();
  const bool is_text = item == Type::Kind::String || item == Type::Kind::Bytes;
  return target.size.max * (is_text ? scan(target.item_size.max) + 1 : 1);
}

CallEstimate estimate_join(std::span<const ArgumentEstimate> arguments) {
  const Amount items = arguments[0].size.max;
  Amount size = arguments[0].type.parameters().empty() ? 0 : items * arguments[0].item_size.max;
  if (arguments.size() > 1 && items > 0) size = size + arguments[1].size.max * (items.value - 1);
  return {scan(size), SizeRange{0, size}};
}

Amount estimate_opaque_equality(const ArgumentEstimate& right) {
  if (right.type.name() == kNamedFormatType) return scan(kLongestFormatName);
  return right.type.name() == kUrlType && right.size.max != kUnbounded ? scan(right.size.max) : 1;
}

Amount traversal_cost(const Value& value) {
  Amount cost = 0;
  switch (value.kind()) {
    case Value::Kind::String:
    case Value::Kind::Bytes:
      return value.text().size() / 10;
    case Value::Kind::List:
      for (const Value& item : value.items()) cost = cost + traversal_cost(item);
      return cost;
    case Value::Kind::Map:
      for (const Value& key : value.mapping().keys())
        cost = cost + traversal_cost(key) + traversal_cost(value.mapping().find(key).value());
      return cost;
    default:
      return 1;
  }
}

}  // namespace

LoopOverhead overhead_of(Expr::Loop loop) {
  switch (loop) {
    case Expr::Loop::All:
      return {1, 3};
    case Expr::Loop::Exists:
      return {1, 4};
    case Expr::Loop::ExistsOne:
      return {2, 2};
    case Expr::Loop::Filter:
      return {kListCost + 1, kListCost + 3};
    case Expr::Loop::ToMap:
      return {kMapCost + 1, 3};
    case Expr::Loop::ToEntries:
      return {kMapCost + 1, 2};
    default:
      return {kListCost + 1, kListCost + 2};
  }
}

CallEstimate estimate_call(const Overload& overload, std::span<const ArgumentEstimate> arguments) {
  const Price price = overload.function->price;
  switch (price) {
    case Price::Traverse:
      return {estimate_traversal(arguments[0])};
    case Price::Join:
      return estimate_join(arguments);
    case Price::Authorize:
      return {kAccessCheckCost};
    case Price::Validate:
      return {scan(arguments[1].size.max).scaled(kLongestFormatPattern * kPerPatternCharacter)};
    case Price::Equal:
      if (arguments[0].type.kind() == Type::Kind::Opaque && arguments[0].type == arguments[1].type)
        return {estimate_opaque_equality(arguments[1])};
      break;
    default:
      break;
  }
  const auto size = [&](std::size_t index) -> Amount {
    const bool counts = index < arguments.size() && overload.parameters[index].kind() != Type::Kind::Opaque;
    return counts ? arguments[index].size.max : 0;
  };
  return {cost_by_sizes(price, size(0), size(1)), result_size(price, arguments)};
}

Amount actual_call_cost(Price price, Arguments arguments, const Value& result) {
  switch (price) {
    case Price::Unit:
      return 1;
    case Price::Affix:
      return scan(size_of(arguments[0]));
    case Price::Traverse:
      return traversal_cost(arguments[0]);
    case Price::Join:
      return Amount(size_of(result)).scaled(2 * kPerCharacter);
    case Price::Authorize:
      return kAccessCheckCost;
    case Price::Validate:
      return cost_by_sizes(Price::Match, size_of(arguments[1]), kTypicalFormatPattern);
    case Price::Allocate:
      return size_of(result) + kListCost + 1;
    default:
      return cost_by_sizes(price, size_of(arguments[0]), arguments.size() > 1 ? size_of(arguments[1]) : 0);
  }
}

}  // namespace fauxlet::cel

#include "fauxlet/cel/device_selector.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "src/cel/compiled.hpp"
#include "src/cel/library/libraries.hpp"

namespace fauxlet::cel {
namespace {

// The limits of resource.k8s.io/v1.
constexpr std::uint64_t kLongestDomain = 63;
constexpr std::uint64_t kLongestName = 32;
constexpr std::uint64_t kLongestAttribute = 64;
constexpr std::uint64_t kMostAttributes = 32;

constexpr std::size_t kMostCachedSelectors = 10'000;

Type attribute_type(SelectorFeatures features) {
  return (features.list_attributes ? Type() : Type(Type::Kind::Dyn, "google.protobuf.Any"))
      .with_max_size(kLongestAttribute);
}

Environment device_environment(SelectorFeatures features) {
  const Type domain = Type(Type::Kind::String).with_max_size(kLongestDomain);
  const auto domains_of = [&](Type value) {
    const Type names = Type::map(Type(Type::Kind::String).with_max_size(kLongestName), std::move(value));
    return Type::map(domain, names.with_max_size(kMostAttributes)).with_max_size(kMostAttributes);
  };
  std::vector<Type::Field> fields = {{"driver", domain},
                                     {"attributes", domains_of(attribute_type(features))},
                                     {"capacity", domains_of(Type(Type::Kind::Opaque, std::string(kQuantityType)))}};
  if (features.consumable_capacity)
    fields.push_back({"allowMultipleAllocations", Type(Type::Kind::Bool).with_max_size(1)});
  return {.variables = {{"device", Type::object("kubernetes.DRADevice", std::move(fields))}},
          .offers_bind = true,
          .offers_list_functions = features.list_functions,
          .offers_includes = features.list_attributes};
}

/// Finds the attributes and capacities that a selector names, also through `cel.bind`.
class FieldFinder {
 public:
  std::vector<DeviceField> find(const Expr& tree) && {
    visit(tree);
    return std::move(fields_);
  }

 private:
  /// The literal keys that lead from `device` to a value, if such do.
  using Keys = std::optional<std::vector<std::string>>;

  Keys visit(const Expr& expr) {
    if (expr.is(Expr::Kind::Variable)) return scope_[expr.slot];
    std::vector<Keys> operands;
    for (const Expr& operand : expr.operands) {
      operands.push_back(visit(operand));
      if (operands.size() > 1 || expr.locals.empty()) continue;
      scope_.resize(expr.slot);
      scope_.resize(expr.slot + expr.locals.size(), expr.is(Expr::Kind::Loop) ? Keys() : operands[0]);
    }
    using enum Expr::Kind;
    if (expr.is(Select) || expr.is(OptionalSelect) || expr.is(Has)) return descend(operands[0], expr.name);
    if ((expr.is(Index) || expr.is(OptionalIndex)) && expr.operands[1].is_string_constant())
      return descend(operands[0], expr.operands[1].value.text());
    if (expr.is(Call) && expr.name == "@in" && expr.operands[0].is_string_constant())
      descend(operands[1], expr.operands[0].value.text());
    return std::nullopt;
  }

  Keys descend(Keys keys, const std::string& key) {
    if (!keys) return keys;
    keys->push_back(key);
    if (keys->size() != 3) return keys;
    const DeviceField field{(*keys)[0] == "capacity" ? DeviceField::Kind::Capacity : DeviceField::Kind::Attribute,
                            (*keys)[1], key};
    if (std::ranges::find(fields_, field) == fields_.end()) fields_.push_back(field);
    return std::nullopt;
  }

  std::vector<Keys> scope_ = {Keys(std::in_place)};
  std::vector<DeviceField> fields_;
};

Result<Program, SelectorError> compile_selector(std::string_view expression, SelectorFeatures features) {
  const Result<Program> program = Program::compile(expression, device_environment(features));
  if (!program)
    return SelectorError{SelectorError::Kind::Compilation, "compilation failed: " + program.error().message};
  const Type& type = program->result_type();
  if (type.kind() != Type::Kind::Bool && type != attribute_type(features)) {
    return SelectorError{SelectorError::Kind::NotBoolean,
                         "must evaluate to bool or the unknown type, not " + type.str()};
  }
  if (program->estimated_cost() > kCostLimit)
    return SelectorError{SelectorError::Kind::TooExpensive, "too complex, exceeds cost limit"};
  return *program;
}

}  // namespace

struct DeviceSelector::Compiled {
  std::string expression;
  Program program;
  std::vector<DeviceField> fields;
};

Result<DeviceSelector, SelectorError> DeviceSelector::compile(std::string_view expression, SelectorFeatures features) {
  static std::mutex mutex;
  static std::map<SelectorFeatures, std::map<std::string, DeviceSelector, std::less<>>> caches;
  const std::scoped_lock lock(mutex);
  auto& cache = caches[features];
  if (const auto known = cache.find(expression); known != cache.end()) return known->second;

  const auto program = compile_selector(expression, features);
  if (!program) return program.error();
  const DeviceSelector selector(std::make_shared<Compiled>(
      Compiled{std::string(expression), *program, FieldFinder().find(program->compiled_->tree)}));
  if (cache.size() >= kMostCachedSelectors) cache.clear();
  cache.emplace(expression, selector);
  return selector;
}

Result<bool> DeviceSelector::matches(const Device& device) const {
  const Result<Value> value = compiled_->program.evaluate({{"device", device.value()}}).value;
  if (!value) return value.error();
  if (!value->is(Value::Kind::Bool)) {
    const std::string type = value->type_name();
    return Error{"CEL result of type " + type + " could not be converted to bool: unsupported type conversion from '" +
                 type + "' to bool"};
  }
  return value->is_true();
}

const std::string& DeviceSelector::expression() const { return compiled_->expression; }

const std::vector<DeviceField>& DeviceSelector::fields() const { return compiled_->fields; }

bool is_semver(std::string_view text) { return !read_semver(text).is(Value::Kind::Error); }

}  // namespace fauxlet::cel

#include "src/cel/loop_result.hpp"

#include "src/cel/library/libraries.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {

bool LogicalFold::add(const Value& operand) {
  if (operand.is(Value::Kind::Bool)) {
    if (operand.is_true() != deciding_) return false;
    value_ = operand;
    return true;
  }
  if (!value_.is(Value::Kind::Error)) value_ = operand.is(Value::Kind::Error) ? operand : no_such_overload();
  return false;
}

bool LoopResult::add(const Value& first_local, Value body) {
  using enum Expr::Loop;
  if (loop_ == All || loop_ == Exists) return verdict_.add(body);
  if (body.is(Value::Kind::Error)) return fail(std::move(body));
  if (loop_ == ExistsOne || loop_ == Filter) {
    if (!body.is(Value::Kind::Bool)) return fail(no_such_overload());
    if (body.is_true()) values_.push_back(first_local);
  } else if (loop_ == ToEntries) {
    if (!body.is(Value::Kind::Map)) return fail(no_such_overload());
    for (const Value& key : body.mapping().keys()) {
      keys_.push_back(key);
      values_.push_back(body.mapping().find(key).value());
    }
  } else {
    if (loop_ != ToList) keys_.push_back(first_local);
    values_.push_back(std::move(body));
  }
  return values_.size() > kLongestList && fail(too_large());
}

bool LoopResult::fail(Value error) {
  error_ = std::move(error);
  return true;
}

Value LoopResult::finish() {
  using enum Expr::Loop;
  if (error_) return *error_;
  if (loop_ == All || loop_ == Exists) return verdict_.value();
  if (loop_ == ExistsOne) return Value::of_bool(values_.size() == 1);
  if (loop_ == Filter || loop_ == ToList) return Value::of_list(std::move(values_));
  if (loop_ == SortBy) return sort_by_keys(/*items=*/keys_, /*keys=*/values_);

  std::vector<std::pair<Value, Value>> entries;
  for (std::size_t index = 0; index < keys_.size(); ++index) entries.emplace_back(keys_[index], values_[index]);
  const Value map = Value::of_map(std::move(entries));
  return map.mapping().size() == keys_.size() ? map : Value::of_error("insert failed: key already exists");
}

}  // namespace fauxlet::cel

#include "fauxlet/cel/value.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <optional>

#include "src/cel/values/comparison.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {
namespace {

constexpr unsigned kDepthBits = 16;
constexpr std::uint64_t kDeepest = (1U << kDepthBits) - 1;
constexpr std::uint64_t kHeaviest = std::uint64_t{1} << 46U;
constexpr std::uint64_t kBytesPerStep = 16;

/// A container's weight and depth, summed up from its parts.
class Extent {
 public:
  void add(const Value& part) {
    weight_ = std::min(weight_ + part.weight(), kHeaviest);
    depth_ = std::min(std::max(depth_, part.depth() + 1), kDeepest);
  }
  void add_steps(std::uint64_t steps) { weight_ += steps; }
  std::int64_t packed() const { return static_cast<std::int64_t>(weight_ << kDepthBits | depth_); }

 private:
  std::uint64_t weight_ = 1;
  std::uint64_t depth_ = 1;
};

bool is_container(const Value& value) {
  return value.is(Value::Kind::List) || value.is(Value::Kind::Map) || value.is(Value::Kind::Optional);
}

/// Keys of one group are ordered. Those of the last, which only `dyn` can make, are searched one by one.
constexpr int kUnorderedGroup = 3;

int key_group(const Value& key) {
  if (key.is(Value::Kind::Bool)) return 0;
  if (is_number(key) && equal(key, key)) return 1;
  return key.is(Value::Kind::String) ? 2 : kUnorderedGroup;
}

struct KeyOrder {
  bool operator()(const Value& left, const Value& right) const {
    const int left_group = key_group(left);
    const int right_group = key_group(right);
    if (left_group != right_group) return left_group < right_group;
    return left_group != kUnorderedGroup && std::is_lt(compare(left, right).value());
  }
};

class EntryMapping final : public Mapping {
 public:
  void set(Value key, Value value) {
    if (const auto old = locate(key); old != entries_.end()) entries_.erase(old);
    entries_.emplace(std::move(key), std::move(value));
  }

  std::optional<Value> find(const Value& key) const override {
    const auto found = locate(key);
    return found == entries_.end() ? std::nullopt : std::optional(found->second);
  }
  std::size_t size() const override { return entries_.size(); }
  std::vector<Value> keys() const override {
    std::vector<Value> all;
    for (const auto& entry : entries_) all.push_back(entry.first);
    return all;
  }

 private:
  using Entries = std::multimap<Value, Value, KeyOrder>;

  Entries::const_iterator locate(const Value& key) const {
    const auto [first, last] = entries_.equal_range(key);
    const auto found = std::find_if(first, last, [&](const auto& entry) { return equal(entry.first, key); });
    return found == last ? entries_.end() : found;
  }

  Entries entries_;
};

class LazyMapping final : public Mapping {
 public:
  LazyMapping(std::vector<std::string> names, std::function<Result<Value>(std::string_view)> compute)
      : names_(std::move(names)), compute_(std::move(compute)) {}

  std::optional<Value> find(const Value& key) const override {
    if (!contains(key)) return std::nullopt;
    // The placeholder answers a field that reads itself.
    const auto [known, is_new] = known_.try_emplace(key.text(), Value::of_error("circular reference to " + key.text()));
    if (is_new) {
      const Result<Value> computed = compute_(key.text());
      known->second = computed ? *computed : Value::of_error(computed.error().message);
    }
    return known->second;
  }
  bool contains(const Value& key) const override {
    return key.is(Value::Kind::String) && std::ranges::find(names_, key.text()) != names_.end();
  }
  std::size_t size() const override { return names_.size(); }
  std::vector<Value> keys() const override {
    std::vector<Value> all;
    for (const std::string& name : names_) all.push_back(Value::of_string(name));
    return all;
  }

 private:
  std::vector<std::string> names_;
  std::function<Result<Value>(std::string_view)> compute_;
  mutable std::map<std::string, Value> known_;
};

}  // namespace

Value Value::of_double(double value) { return {Kind::Double, std::bit_cast<std::int64_t>(value)}; }
Value Value::of_string(std::string text) { return {Kind::String, 0, std::make_shared<std::string>(std::move(text))}; }
Value Value::of_bytes(std::string bytes) { return {Kind::Bytes, 0, std::make_shared<std::string>(std::move(bytes))}; }
Value Value::of_timestamp(Nanos since_epoch) { return {Kind::Timestamp, 0, std::make_shared<Nanos>(since_epoch)}; }
Value Value::of_type(std::string name) { return {Kind::Type, 0, std::make_shared<std::string>(std::move(name))}; }
Value Value::of_opaque(std::shared_ptr<const Opaque> opaque) { return {Kind::Opaque, 0, std::move(opaque)}; }
Value Value::of_error(std::string message) {
  return {Kind::Error, 0, std::make_shared<std::string>(std::move(message))};
}

Value Value::of_list(std::vector<Value> items) {
  Extent extent;
  for (const Value& item : items) extent.add(item);
  return {Kind::List, extent.packed(), std::make_shared<std::vector<Value>>(std::move(items))};
}

Value Value::of_map(std::vector<std::pair<Value, Value>> entries) {
  Extent extent;
  auto mapping = std::make_shared<EntryMapping>();
  for (auto& [key, value] : entries) {
    extent.add(key);
    extent.add(value);
    mapping->set(std::move(key), std::move(value));
  }
  return {Kind::Map, extent.packed(), std::shared_ptr<const Mapping>(std::move(mapping))};
}

Value Value::of_mapping(std::shared_ptr<const Mapping> mapping) {
  Extent extent;
  extent.add_steps(mapping->size());
  return {Kind::Map, extent.packed(), std::move(mapping)};
}

Value Value::of_optional(Value value) {
  Extent extent;
  extent.add(value);
  return {Kind::Optional, extent.packed(), std::make_shared<Value>(std::move(value))};
}

Value Value::lazy_object(std::vector<std::string> names, std::function<Result<Value>(std::string_view)> compute) {
  return of_mapping(std::make_shared<LazyMapping>(std::move(names), std::move(compute)));
}

double Value::real() const { return std::bit_cast<double>(number_); }

std::uint64_t Value::depth() const { return is_container(*this) ? unsigned_integer() & kDeepest : 0; }

std::uint64_t Value::weight() const {
  if (is(Kind::String) || is(Kind::Bytes)) return 1 + text().size() / kBytesPerStep;
  return is_container(*this) ? std::max<std::uint64_t>(unsigned_integer() >> kDepthBits, 1) : 1;
}

std::string Value::type_name() const {
  switch (kind_) {
    case Kind::Null:
      return "null_type";
    case Kind::Bool:
      return "bool";
    case Kind::Int:
      return "int";
    case Kind::Uint:
      return "uint";
    case Kind::Double:
      return "double";
    case Kind::String:
      return "string";
    case Kind::Bytes:
      return "bytes";
    case Kind::Duration:
      return "google.protobuf.Duration";
    case Kind::Timestamp:
      return "google.protobuf.Timestamp";
    case Kind::List:
      return "list";
    case Kind::Map:
      return "map";
    case Kind::Optional:
      return "optional_type";
    case Kind::Type:
      return "type";
    case Kind::Opaque:
      return std::string(opaque().type_name());
    case Kind::Error:
      break;
  }
  return "error";
}

}  // namespace fauxlet::cel

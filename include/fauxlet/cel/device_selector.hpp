#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/cel/program.hpp"
#include "fauxlet/cel/value.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::cel {

/// The `device` that selectors read. Make it once and offer it to many selectors; copies are cheap.
class Device {
 public:
  /// `device` is an item of a ResourceSlice's spec.devices. Names without a domain belong to `driver`.
  Device(std::string_view driver, const Json& device);

  const Value& value() const { return value_; }

 private:
  Value value_;
};

struct SelectorError {
  enum class Kind : std::uint8_t {
    Compilation,   // "compilation failed: ERROR: <input>:1:8: ..."; the API server's cause is Invalid
    NotBoolean,    // "must evaluate to bool or the unknown type, not string"; Invalid
    TooExpensive,  // "too complex, exceeds cost limit"; Forbidden
  };
  Kind kind;
  std::string message;
};

/// An attribute or a capacity that a selector names literally, as in `device.attributes['domain'].name`.
struct DeviceField {
  enum class Kind : std::uint8_t { Attribute, Capacity };
  Kind kind;
  std::string domain;
  std::string name;

  bool operator==(const DeviceField&) const = default;
};

/// What a cluster lets a new selector use. The default is everything, which suits one that is stored already.
struct SelectorFeatures {
  /// DRAConsumableCapacity declares `device.allowMultipleAllocations`.
  bool consumable_capacity = true;
  /// DRAListTypeAttributes lets an attribute be a list, and declares `includes`.
  bool list_attributes = true;
  bool list_functions = true;

  auto operator<=>(const SelectorFeatures&) const = default;
};

/// The CEL expression of a DeviceClass's or a request's selector. Copies are cheap and may cross threads.
class DeviceSelector {
 public:
  /// Does the work once a process for each text.
  static Result<DeviceSelector, SelectorError> compile(std::string_view expression, SelectorFeatures features = {});

  /// Fails in Kubernetes's words, such as "no such key: tier".
  Result<bool> matches(const Device& device) const;

  const std::string& expression() const;
  /// In order of first mention.
  const std::vector<DeviceField>& fields() const;

 private:
  struct Compiled;
  explicit DeviceSelector(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const Compiled> compiled_;
};

/// True for a version by the letter of semver.org 2.0.0, as a device's `version` attribute must be.
bool is_semver(std::string_view text);

}  // namespace fauxlet::cel

#pragma once

#include <compare>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "src/cel/library/overload.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {

/// Makes a CEL type of a class that has `==` and `str()`.
template <class Content, const std::string_view& Name>
class Wrapped final : public Opaque {
 public:
  explicit Wrapped(Content content) : content_(std::move(content)) {}

  static Value wrap(Content content) { return Value::of_opaque(std::make_shared<Wrapped>(std::move(content))); }
  static Value wrap_result(Result<Content> content) {
    return content ? wrap(*std::move(content)) : Value::of_error(content.error().message);
  }
  /// Only for a value of this type.
  static const Content& of(const Value& value) { return static_cast<const Wrapped&>(value.opaque()).content_; }

  // For contents that have an order.
  static Value is_less_than(Arguments in) { return Value::of_bool(of(in[0]) < of(in[1])); }
  static Value is_greater_than(Arguments in) { return Value::of_bool(of(in[0]) > of(in[1])); }
  static Value compare_to(Arguments in) {
    return Value::of_int(of(in[0]) < of(in[1]) ? -1 : of(in[0]) > of(in[1]) ? 1 : 0);
  }

  std::string_view type_name() const override { return Name; }
  bool equals(const Opaque& other) const override { return content_ == static_cast<const Wrapped&>(other).content_; }
  std::string str() const override { return content_.str(); }

 private:
  Content content_;
};

}  // namespace fauxlet::cel

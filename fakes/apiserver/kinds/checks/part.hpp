#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/apiserver/field_errors.hpp"
#include "fakes/apiserver/kinds/checks/formats.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// A part of an object under validation: its value, which is null if it is absent, its path, and where its faults go.
/// Like a FieldPath, it refers to the named part that it was reached from, and chains are safe.
class Part {
 public:
  class Items;

  Part(const Json& object, FieldErrors& errors) : value_(&object), errors_(&errors) {}
  Part(const Json& value, const FieldPath& path, FieldErrors& errors) : Part(value, path, &errors) {}

  Part operator[](std::string_view name) const& { return {json()[name], path_.child(name), errors_}; }
  Part operator[](std::string_view name) && { return {json()[name], std::move(path_).child(name), errors_}; }
  /// A map's entry: `limits[cpu]`.
  Part entry(std::string_view key) const& { return {json()[key], path_.key(key), errors_}; }
  Part entry(std::string_view key) && { return {json()[key], std::move(path_).key(key), errors_}; }
  Part item(std::size_t index) const& { return {json().item(index), path_.index(index), errors_}; }
  Part item(std::size_t index) && { return {json().item(index), std::move(path_).index(index), errors_}; }
  Items items() const;
  /// Another value at this path, for faults that Kubernetes reports elsewhere than they lie.
  Part holding(const Json& value) const { return {value, path_, errors_}; }

  const Json& json() const { return *value_; }
  const std::string& str() const { return value_->str(); }
  std::int64_t integer() const { return value_->integer(); }
  std::size_t size() const { return value_->size(); }
  bool present() const { return !value_->is_null(); }
  bool empty() const { return value_->empty(); }
  bool has(std::string_view name) const { return value_->has(name); }
  std::string path() const { return path_.str(); }
  /// Of the whole object, so far.
  std::size_t fault_count() const { return errors_->size(); }
  FieldErrors& errors() const { return *errors_; }

  void required(std::string detail = "") const { errors_->required(path_, std::move(detail)); }
  void forbidden(std::string detail) const { errors_->forbidden(path_, std::move(detail)); }
  void invalid(std::string detail) const { invalid(json(), std::move(detail)); }
  void invalid(Json shown, std::string detail) const { errors_->invalid(path_, std::move(shown), std::move(detail)); }
  void duplicate(Json shown, std::string detail = "") const;
  void not_found(Json shown, std::string detail = "") const;
  void not_supported(Json shown, Choices choices) const { errors_->not_supported(path_, std::move(shown), choices); }
  void too_long(std::size_t most_bytes) const { errors_->too_long(path_, most_bytes); }
  void internal_error(std::string detail) const;

  // Each of these reports what is wrong; a result is true if nothing is.
  bool require(std::string_view detail = "") const;
  bool must_be(Format format) const { return must_be(format, str()); }
  /// Checks another text, such as a key, in this part's name.
  bool must_be(Format format, std::string_view text) const;
  bool must_be_if_set(Format format) const { return empty() || must_be(format); }
  bool require(Format format) const { return require() && must_be(format); }
  bool one_of(Choices choices) const;
  bool one_of_if_present(Choices choices) const { return !present() || one_of(choices); }
  bool require_one_of(Choices choices) const { return require() && one_of(choices); }
  void non_negative() const;
  void non_negative_amount() const;
  void positive() const;
  /// An absent number passes.
  void between(std::int64_t least, std::int64_t most) const;
  void at_most_items(std::size_t most) const;
  bool at_most_bytes(std::size_t most) const;
  void unchanged_from(const Json& old) const;
  /// No two items of this list are equal, or have the same member `key` if one is named.
  void unique(std::string_view key = "") const;
  /// None of these members is there.
  void forbid(Choices members, std::string_view why) const;

 private:
  Part(const Json& value, const FieldPath& path, FieldErrors* errors) : value_(&value), path_(path), errors_(errors) {}

  const Json* value_;
  FieldPath path_;
  FieldErrors* errors_;
};

class Part::Items {
 public:
  struct Iterator {
    const Part* list;
    std::size_t index;

    Part operator*() const { return list->item(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  explicit Items(const Part& list) : list_(list) {}

  Iterator begin() const { return {&list_, 0}; }
  Iterator end() const { return {&list_, list_.json().items().size()}; }

 private:
  Part list_;
};

inline Part::Items Part::items() const { return Items(*this); }

}  // namespace fauxlet::fakes::apiserver

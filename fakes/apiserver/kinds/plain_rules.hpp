#pragma once

#include <string_view>
#include <utility>

#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {

/// Any of these may be null. `old` is null for a creation.
struct PlainHooks {
  void (*set_defaults)(Json& object) = nullptr;
  void (*check)(const Part& object, const Json& old) = nullptr;
  void (*check_status)(const Part& status) = nullptr;
  void (*prepare)(Json& object, const Json& old, WriteContext& context) = nullptr;
};

/// The rules of a kind whose defaults and checks need nothing but the object.
class PlainRules final : public StandardRules {
 public:
  PlainRules(KindTraits traits, PlainHooks hooks) : StandardRules(std::move(traits)), hooks_(hooks) {}

  void set_defaults(Json& object, const Json& /*old*/, const Features& /*features*/) const override {
    if (hooks_.set_defaults != nullptr) hooks_.set_defaults(object);
  }

 private:
  void prepare(Json& object, const Json& old, WriteContext& context) const override {
    if (hooks_.prepare != nullptr) hooks_.prepare(object, old, context);
  }

  bool is_new_generation(const Json& object, const Json& old) const override {
    Json content = object;
    return content.set("metadata", old["metadata"]) != old;
  }

  void check(const Part& object, const Json& old, WriteContext& /*context*/) const override {
    if (hooks_.check != nullptr) hooks_.check(object, old);
  }

  void check_status(const Part& object, const Json& /*old*/, WriteContext& /*context*/) const override {
    if (hooks_.check_status != nullptr) hooks_.check_status(object["status"]);
  }

  PlainHooks hooks_;
};

}  // namespace fauxlet::fakes::apiserver

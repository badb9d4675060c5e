#include "fakes/apiserver/schema/quantities.hpp"

#include <utility>

#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {

void respell_quantities(Json& value, const Json& model, const Schema& schema) {
  if (value.shares(model) || value.type() != model.type() || schema.is_free_form()) return;
  if (schema.type == Schema::Type::Quantity) {
    if (value != model && kube::Quantity::of(value) == kube::Quantity::of(model)) value = model;
    return;
  }
  const Json given = value;
  for (std::size_t index = 0; index < given.items().size(); ++index) {
    Json item = given.item(index);
    respell_quantities(item, model.item(index), *schema.item);
    if (!item.shares(given.item(index))) value.edit_items()[index] = std::move(item);
  }
  for (const auto& [key, member] : given.members()) {
    Json respelled = member;
    if (const Schema* inner = schema.member(key)) respell_quantities(respelled, model[key], *inner);
    if (!respelled.shares(member)) value.set(key, std::move(respelled));
  }
}

}  // namespace fauxlet::fakes::apiserver

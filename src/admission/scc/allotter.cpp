#include "src/admission/scc/allotter.hpp"

#include <algorithm>
#include <utility>

#include "src/admission/scc/allotment.hpp"

namespace fauxlet::admission::scc {

Allotter::Allotter(Executor& executor, kube::Client& api, kube::Informer& namespaces)
    : api_(api),
      namespaces_(namespaces),
      queue_(executor, {.name = "namespace", .back_off = {.longest = 30s}},
             [this](kube::Key key) { return reconcile(std::move(key)); }) {
  queue_.follow(namespaces_);
  executor.spawn(start());
}

Task<> Allotter::start() {
  co_await namespaces_.synced();
  queue_.start();
}

Task<kube::Outcome> Allotter::reconcile(kube::Key key) {
  kube::Object ns = namespaces_.get(key);
  if (!ns) offered_.erase(key.name);
  if (!ns || (ns.annotations().has(kUidRangeAnnotation) && ns.annotations().has(kLevelAnnotation)))
    co_return kube::Outcome::done();

  if (!offered_.contains(key.name)) offered_[key.name] = take_free_block();
  if (offered_[key.name] >= kBlocks) co_return Error{"no block of user IDs is left"};
  Json annotations = annotations_of_block(offered_[key.name]);
  // The groups follow a range that was chosen by hand.
  if (ns.annotations().has(kUidRangeAnnotation)) annotations.erase(kGroupsAnnotation);
  for (const auto& [name, value] : annotations.members()) {
    if (!ns.annotations().has(name)) ns.set_annotation(name, value.str());
  }
  co_return co_await api_.update(kube::kNamespaces, ns);
}

std::int64_t Allotter::take_free_block() {
  const auto holds_next = [this](const auto& entry) {
    const auto held = IdRange::parse(entry.second.annotations()[kUidRangeAnnotation].str());
    const IdRange next = ids_of_block(next_block_);
    return held && held->min <= next.max && next.min <= held->max;
  };
  while (next_block_ < kBlocks && std::ranges::any_of(namespaces_.objects(), holds_next)) ++next_block_;
  return next_block_++;
}

}  // namespace fauxlet::admission::scc

#include "fakes/apiserver/custom/life_cycle.hpp"

#include <utility>

#include "fakes/apiserver/custom/definition.hpp"
#include "fakes/apiserver/deletion.hpp"
#include "fakes/apiserver/refusals.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

kube::Object definition_of(const Backend& backend, const kube::Resource& resource) {
  return backend.store.find(kube::kCustomResourceDefinitions, {"", resource.qualified_name()});
}

kube::Resource resource_named(const std::string& definition) {
  const std::size_t dot = definition.find('.');
  return {.group = definition.substr(dot + 1), .plural = definition.substr(0, dot)};
}

void delete_objects(Backend& backend, const Served& storage) {
  Store& store = backend.store;
  for (const kube::Object& object : store.all(storage.resource, "")) {
    const DeletionPlan plan =
        plan_deletion(storage.resource, *storage.rules, object, {}, backend.platform.executor().now());
    if (plan.removes) {
      store.erase(storage.resource, object.key());
    } else if (plan.marked != object) {
      store.put(storage.resource, {plan.marked, store.of(storage.resource).find(object.key()).owners});
    }
  }
}

/// Kubernetes adds them whenever it reads an object.
void add_new_defaults(Backend& backend, const Served& storage) {
  Store& store = backend.store;
  for (const kube::Object& object : store.all(storage.resource, "")) {
    if (storage.conversion && object.api_version() != storage.resource.api_version()) continue;
    Revision defaulted = store.of(storage.resource).find(object.key());
    storage.rules->set_defaults(defaulted.object.edit(), object.json(), backend.platform.features());
    if (defaulted.object != object) store.put(storage.resource, std::move(defaulted));
  }
}

}  // namespace

void follow_definition(Backend& backend, const std::string& name) {
  const kube::Object stored = backend.store.find(kube::kCustomResourceDefinitions, {"", name});
  const Definition definition = compile_definition(stored.spec());
  const kube::Resource& resource = definition.storage->resource;
  if (stored.condition("Established")["status"] != "False" &&
      backend.catalog.versions_of(name) != definition.versions) {
    backend.store.of(resource).forget_rules(refusal::expired("the definition of the resource has changed"));
    backend.catalog.define(name, definition.versions);
    add_new_defaults(backend, *definition.storage);
  }
  if (!stored.deleting() || !stored.has_finalizer(kCleanupFinalizer)) return;
  delete_objects(backend, *definition.storage);
  finish_definition_if_empty(backend, resource);
}

void withdraw_definition(Backend& backend, const std::string& name) {
  backend.store.of(resource_named(name)).forget_rules(refusal::no_such_path());
  backend.catalog.define(name, {});
}

void finish_definition_if_empty(Backend& backend, const kube::Resource& resource) {
  if (!backend.store.of(resource).objects().empty()) return;
  const kube::Resource& definitions = kube::kCustomResourceDefinitions;
  const kube::Key key{"", resource.qualified_name()};
  Revision definition = backend.store.of(definitions).find(key);
  if (!definition.object.deleting() || !definition.object.remove_finalizer(kCleanupFinalizer)) return;
  if (is_released(definitions, definition.object)) {
    backend.store.erase(definitions, key);
    withdraw_definition(backend, key.name);
  } else {
    backend.store.put(definitions, std::move(definition));
  }
}

kube::ApiResult<> check_definition_takes_objects(const Backend& backend, const kube::Resource& resource,
                                                 const std::string& name) {
  const kube::Object definition = definition_of(backend, resource);
  if (!definition) return refusal::no_such_path();
  if (!definition.deleting()) return {};
  return refusal::forbidden(resource, name, "create not allowed while custom resource definition is terminating");
}

}  // namespace fauxlet::fakes::apiserver

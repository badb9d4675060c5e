#pragma once

#include "src/controllers/module/context.hpp"

namespace fauxlet::controllers::module {

/// Takes one Module at a time, since Modules compete for ports and for the names of DeviceClasses.
class ModuleReconciler {
 public:
  explicit ModuleReconciler(Context& context);
  void start() { queue_.start(); }

 private:
  Task<kube::Outcome> reconcile(kube::Key key);
  ModuleFacts cached_facts(const kube::Key& key) const;
  Task<> refresh(ModuleFacts& facts, FreshReader& reader) const;
  void add_soon(const kube::Key& key);
  void add_every_module();

  Context& context_;
  kube::WorkQueue queue_;
  Timer every_module_;
};

}  // namespace fauxlet::controllers::module

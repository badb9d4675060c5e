#pragma once

#include <memory>
#include <vector>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// A controller that most runs do not need. It is made only when an object first calls for it.
struct OnDemand {
  using Maker = std::unique_ptr<Controller> (*)(Context&);
  using Filter = bool (*)(const Object&);

  Maker make = nullptr;
  /// The built-in resources whose objects call for it.
  std::vector<kube::Resource> resources;
  /// Which of those objects do. Null takes them all.
  Filter filter = nullptr;
};

template <class Kind>
std::unique_ptr<Controller> make_controller(Context& context) {
  return std::make_unique<Kind>(context);
}

/// Makes the controller when it is called for, starts it once the caches are filled, and keeps it for ever.
Task<> run_on_demand(Context& context, OnDemand demand);

}  // namespace fauxlet::fakes::controllers

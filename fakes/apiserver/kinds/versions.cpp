#include "fakes/apiserver/kinds/versions.hpp"

#include <utility>

#include "fakes/apiserver/kinds/autoscaling/metrics.hpp"
#include "fakes/apiserver/kinds/dra/conversion.hpp"

namespace fauxlet::fakes::apiserver {

Json converted_to(const std::string& api_version, Json object) {
  if (object["apiVersion"] == api_version) return object;
  if (api_version == "autoscaling/v1") object = autoscaler_as_v1(std::move(object));
  if (api_version == "autoscaling/v2") object = autoscaler_as_v2(std::move(object));
  reshape_dra_object(api_version, object);
  return object.set("apiVersion", api_version);
}

}  // namespace fauxlet::fakes::apiserver

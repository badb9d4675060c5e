#include "fakes/kubelet/containers/image_puller.hpp"

#include <fmt/format.h>

#include <utility>

#include "fakes/kubelet/containers/image_name.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {

Task<Result<void, StartFailure>> ImagePuller::ensure(Json container, ContainerEvents events) {
  const std::string& image = container["image"].str();
  const std::string quoted = quote(image);
  const Json& policy = container["imagePullPolicy"];
  if (const Result<> valid = check_image_name(image); !valid) {
    std::string message = fmt::format("Failed to apply default image tag {0}: couldn't parse image name {0}: {1}",
                                      quoted, valid.error().message);
    events.warning("InspectFailed", message);
    co_return StartFailure{"InvalidImageName", std::move(message)};
  }

  const Time now = context_.executor.now();
  const bool retried = failed_.contains(image);
  if (retried && back_offs_.pending(image, failed_.at(image).at, now)) {
    events.normal("BackOff", "Back-off pulling image " + quoted);
    co_return StartFailure{"ImagePullBackOff",
                           fmt::format("Back-off pulling image {}: ErrImagePull: {}", quoted, failed_.at(image).error)};
  }

  Result<> pulled;
  if (policy == "Always" || !context_.runtime.has_image(image)) {
    pulled = co_await context_.runtime.pull_image(context_.executor, image);
  }
  if (pulled && !retried && policy != "Always") {
    events.normal("Pulled", fmt::format("Container image {} already present on machine", quoted));
    co_return Result<void, StartFailure>();
  }
  if (policy == "Never") {
    std::string message = fmt::format("Container image {} is not present with pull policy of Never", quoted);
    events.warning("ErrImageNeverPull", message);
    co_return StartFailure{"ErrImageNeverPull", std::move(message)};
  }

  events.normal("Pulling", "Pulling image " + quoted);
  if (pulled) {
    failed_.erase(image);
    events.normal("Pulled", "Successfully pulled image " + quoted);
    co_return Result<void, StartFailure>();
  }
  events.warning("Failed", fmt::format("Failed to pull image {}: {}", quoted, pulled.error().message));
  back_offs_.lengthen(image, now, now);
  failed_[image] = {now, pulled.error().message};
  co_return StartFailure{"ErrImagePull", pulled.error().message};
}

}  // namespace fauxlet::fakes::kubelet

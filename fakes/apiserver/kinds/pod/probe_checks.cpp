#include <fmt/format.h>

#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_http_get(const Part& get) {
  check_port_reference(get["port"]);
  get["scheme"].one_of({"HTTP", "HTTPS"});
  const Part headers = get["httpHeaders"];
  for (const Json& header : headers.json().items()) headers.must_be(formats::header_name, header["name"].str());
}

void check_sleep(const Part& sleep, const PodScope& pod) {
  const std::int64_t seconds = sleep["seconds"].integer();
  const std::int64_t grace = pod.spec["terminationGracePeriodSeconds"].integer();
  if (seconds < 0 || seconds > grace) {
    sleep.invalid(seconds, fmt::format("must be non-negative and less than terminationGracePeriodSeconds ({})", grace));
  }
}

void check_handler(const Part& handler, const PodScope& pod) {
  bool found = false;
  for (const std::string_view type : {"exec", "httpGet", "tcpSocket", "grpc", "sleep"}) {
    if (!handler.has(type)) continue;
    const Part action = handler[type];
    if (std::exchange(found, true)) {
      action.forbidden("may not specify more than 1 handler type");
    } else if (type == "exec") {
      action["command"].require();
    } else if (type == "httpGet") {
      check_http_get(action);
    } else if (type == "sleep") {
      check_sleep(action, pod);
    } else {
      check_port_reference(action["port"]);
    }
  }
  if (!found) handler.required("must specify a handler type");
}

void check_probe(const Part& probe, bool is_readiness, const PodScope& pod) {
  check_handler(probe, pod);
  for (const std::string_view field :
       {"initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"}) {
    probe[field].non_negative();
  }
  const Part grace = probe["terminationGracePeriodSeconds"];
  if (grace.present() && grace.integer() <= 0) grace.invalid("must be greater than 0");
  if (is_readiness && grace.present()) grace.invalid("must not be set for readinessProbes");
  if (!is_readiness && probe["successThreshold"].integer() != 1) probe["successThreshold"].invalid("must be 1");
}

}  // namespace

void check_port_reference(const Part& port) {
  if (port.json().is_string()) {
    port.must_be(formats::port_name);
  } else {
    port.holding(port.integer()).between(1, 65535);
  }
}

void check_probes_and_hooks(const Part& container, const PodScope& pod) {
  const Part lifecycle = container["lifecycle"];
  for (const std::string_view hook : kLifecycleHooks) {
    if (lifecycle.has(hook)) check_handler(lifecycle[hook], pod);
  }
  for (const std::string_view probe : kProbes) {
    if (container.has(probe)) check_probe(container[probe], probe == "readinessProbe", pod);
  }
}

}  // namespace fauxlet::fakes::apiserver

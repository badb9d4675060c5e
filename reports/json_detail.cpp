#include "reports/json_detail.hpp"

#include "reports/json_parts.hpp"

namespace fauxlet::reports {
namespace {

Json time_or_null(const std::optional<Duration>& time) { return time ? seconds_json(*time) : Json(); }

std::optional<Duration> read_time(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(read_seconds(json));
}

Json moment_json(const Moment& moment) {
  return Json::map({{"time", seconds_json(moment.time)},
                    {"lane", moment.lane},
                    {"kind", moment.kind},
                    {"text", moment.text},
                    {"trouble", moment.trouble}});
}

Moment read_moment(const Json& json) {
  return {read_seconds(json["time"]), json["lane"].str(), json["kind"].str(), json["text"].str(),
          json["trouble"].boolean()};
}

Json timeline_json(const Timeline& timeline) {
  return Json::map({{"moments", list_json(timeline.moments, moment_json)},
                    {"leftOut", timeline.left_out},
                    {"leftOutFrom", seconds_json(timeline.left_out_from)},
                    {"leftOutTo", seconds_json(timeline.left_out_to)}});
}

Timeline read_timeline(const Json& json) {
  return {read_list(json["moments"], read_moment), read_count(json["leftOut"]), read_seconds(json["leftOutFrom"]),
          read_seconds(json["leftOutTo"])};
}

Json link_json(const ChainLink& link) {
  return Json::map({{"time", time_or_null(link.time)}, {"facts", Json::list_from(link.facts)}, {"error", link.error}});
}

ChainLink read_link(const Json& json) {
  return {read_time(json["time"]), json["facts"].strings(), json["error"].str()};
}

Json chain_json(const ClaimChain& chain) {
  return Json::map({{"entry", chain.entry},
                    {"claim", link_json(chain.claim)},
                    {"allocation", link_json(chain.allocation)},
                    {"reservation", link_json(chain.reservation)},
                    {"prepare", link_json(chain.prepare)},
                    {"cdi", link_json(chain.cdi)},
                    {"container", link_json(chain.container)}});
}

ClaimChain read_chain(const Json& json) {
  return {.entry = json["entry"].str(),
          .claim = read_link(json["claim"]),
          .allocation = read_link(json["allocation"]),
          .reservation = read_link(json["reservation"]),
          .prepare = read_link(json["prepare"]),
          .cdi = read_link(json["cdi"]),
          .container = read_link(json["container"])};
}

Json container_json(const ContainerRecord& container) {
  return Json::map({{"name", container.name},
                    {"state", container.state},
                    {"cdiDevices", Json::list_from(container.cdi_devices)},
                    {"cpuset", container.cpuset}});
}

ContainerRecord read_container(const Json& json) {
  return {json["name"].str(), json["state"].str(), json["cdiDevices"].strings(), json["cpuset"].str()};
}

Json pod_json(const PodRecord& pod) {
  return Json::map({{"name", pod.name},
                    {"node", pod.node},
                    {"phase", pod.phase},
                    {"message", pod.message},
                    {"created", seconds_json(pod.created)},
                    {"deleted", time_or_null(pod.deleted)},
                    {"claims", list_json(pod.claims, chain_json)},
                    {"containers", list_json(pod.containers, container_json)}});
}

PodRecord read_pod(const Json& json) {
  return {.name = json["name"].str(),
          .node = json["node"].str(),
          .phase = json["phase"].str(),
          .message = json["message"].str(),
          .created = read_seconds(json["created"]),
          .deleted = read_time(json["deleted"]),
          .claims = read_list(json["claims"], read_chain),
          .containers = read_list(json["containers"], read_container)};
}

}  // namespace

Json to_json(const RunDetail& detail) {
  return Json::map({{"timeline", timeline_json(detail.timeline)},
                    {"pods", list_json(detail.pods, pod_json)},
                    {"podsLeftOut", detail.pods_left_out}});
}

RunDetail detail_from_json(const Json& json) {
  return {read_timeline(json["timeline"]), read_list(json["pods"], read_pod), read_count(json["podsLeftOut"])};
}

}  // namespace fauxlet::reports

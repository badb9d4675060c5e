#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/core/yaml.hpp"
#include "tests/fakes/apiserver/test_server.hpp"

namespace fauxlet::fakes::apiserver {

using Reply = kube::ApiResult<kube::Response>;

inline Reply write_object(TestServer& server, kube::Verb verb, Json object, std::string subresource = "") {
  const kube::Object typed(object);
  kube::Request request;
  request.verb = verb;
  request.resource = server.api.find_resource(typed.api_version(), typed.kind()).value();
  request.key = typed.key();
  request.subresource = std::move(subresource);
  if (verb != kube::Verb::Delete) request.body = std::move(object);
  return server.send(request);
}

inline Reply create_object(TestServer& server, std::string_view yaml) {
  return write_object(server, kube::Verb::Create, *parse_yaml(yaml));
}

/// A pod of one container. `more` is further members of its spec.
inline Reply create_pod(TestServer& server, const std::string& ns, const std::string& name,
                        const std::string& more = "") {
  return create_object(server, "{apiVersion: v1, kind: Pod, metadata: {namespace: " + ns + ", name: " + name +
                                   "}, spec: {containers: [{name: c, image: tool}], " + more + "}}");
}

}  // namespace fauxlet::fakes::apiserver

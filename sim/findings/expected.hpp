#pragma once

// A scenario accepts a finding by expecting that very fact. These tell what an expectation that has held speaks of.

#include <initializer_list>
#include <string_view>

#include "fauxlet/kube/pod.hpp"
#include "sim/views/expectation.hpp"

namespace fauxlet::sim {

/// Names one container of a pod.
struct PodContainer {
  kube::Pod pod;
  std::string name;
};

/// True if it is about the container view, and its name, pod, namespace, labels and node admit this container.
bool picks(const Expectation& expectation, const PodContainer& container);

/// True if its pattern has this field, and takes `faulty` there but not `sound`.
bool expects_value(const Expectation& expectation, std::string_view field, const Json& faulty, const Json& sound);

/// True if it expects an Event or an object that is about this pod or its owners, and has one of these words in a key
/// or a text that it does not deny.
bool says_of_pod(const Expectation& expectation, const kube::Pod& pod, std::initializer_list<std::string_view> words);

/// True if one of these words, in any case, is in a key or a text that the pattern does not deny.
bool mentions(const Json& pattern, std::initializer_list<std::string_view> words);

}  // namespace fauxlet::sim

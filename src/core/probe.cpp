#include "fauxlet/core/probe.hpp"

#include <algorithm>

namespace fauxlet {
namespace {

std::vector<const Probe*>& known_probes() {
  static std::vector<const Probe*> probes;
  return probes;
}

}  // namespace

Probe::Probe(std::string_view name, std::string_view description) : name_(name), description_(description) {
  known_probes().push_back(this);
}

std::vector<const Probe*> Probe::all() {
  std::vector<const Probe*> probes = known_probes();
  std::ranges::sort(probes, {}, &Probe::name);
  return probes;
}

}  // namespace fauxlet

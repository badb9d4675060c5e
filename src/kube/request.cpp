#include "fauxlet/kube/request.hpp"

#include <fmt/format.h>

namespace fauxlet::kube {

std::string_view to_string(Verb verb) {
  static constexpr std::string_view kNames[] = {"get",    "list",  "watch",  "create",
                                                "update", "patch", "delete", "deletecollection"};
  return kNames[static_cast<std::size_t>(verb)];
}

User User::privileged(std::string name) { return {std::move(name), {"system:masters", "system:authenticated"}}; }

User User::service_account(std::string_view ns, std::string_view account) {
  return {fmt::format("system:serviceaccount:{}:{}", ns, account),
          {"system:serviceaccounts", fmt::format("system:serviceaccounts:{}", ns), "system:authenticated"}};
}

}  // namespace fauxlet::kube

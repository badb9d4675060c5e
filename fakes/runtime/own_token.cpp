#include "fakes/runtime/own_token.hpp"

#include <algorithm>

namespace fauxlet::fakes::runtime {

Result<> add_own_token(const Container& container, const kube::Pod& pod, Outside& outside, sandbox::Layout& layout) {
  static const std::string kFolder = "/var/run/secrets/kubernetes.io/serviceaccount";
  const Json containers(pod.all_containers());
  const Json& mount = containers.item_with("name", container.ref.name)["volumeMounts"].item_with("mountPath", kFolder);
  const Json& volume = pod.spec()["volumes"].item_with("name", mount["name"].str());
  const auto is_token = [](const Json& source) { return source["serviceAccountToken"]["path"] == "token"; };
  if (containers.size() == 1 || std::ranges::none_of(volume["projected"]["sources"].items(), is_token)) return {};

  // A pod or an account that is gone gets no new token, and the container then keeps the pod's.
  const Result<std::string> token = outside.token_for(pod, container.ref.name);
  if (!token) return {};
  const Result<std::string> folder = outside.folder();
  if (!folder) return folder.error();
  const std::string file = *folder + "/tokens/" + pod.uid() + "-" + container.ref.name;
  layout.binds.push_back({file, kFolder + "/token"});
  return sandbox::put_machine_file(file, *token);
}

}  // namespace fauxlet::fakes::runtime

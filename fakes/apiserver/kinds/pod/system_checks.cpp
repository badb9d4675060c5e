#include <fmt/format.h>
#include <algorithm>
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

bool is_windows_domain(std::string_view name) {
  const bool is_net_bios = !name.empty() && name.size() <= 15 && name[0] != '.' && !has_any_of(name, R"(/:*?"<>|)");
  const auto is_label = [](const std::string& label) { return formats::dns_label(label).empty(); };
  return is_net_bios || (!name.empty() && std::ranges::all_of(split(to_lower(name), '.'), is_label));
}

/// `DOMAIN\user`, or a user alone.
void check_windows_account(const Part& account) {
  const auto refuse = [&](std::string_view why) { account.invalid(fmt::format("runAsUserName{}", why)); };
  const std::string_view text = account.str();
  if (text.empty()) return refuse(" cannot be an empty string");
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }))
    return refuse(" cannot contain control characters");
  if (std::ranges::count(text, '\\') > 1) return refuse(" cannot contain more than one backslash");
  const std::size_t backslash = text.find('\\');
  if (backslash != std::string_view::npos) {
    if (backslash >= 256) refuse("'s Domain length must be under 256 characters");
    if (!is_windows_domain(text.substr(0, backslash))) refuse("'s Domain doesn't match the NetBios nor the DNS format");
  }
  const std::string_view user = text.substr(backslash + 1);
  if (user.empty()) return refuse("'s User cannot be empty");
  if (user.size() > 104) refuse("'s User length must not be longer than 104 characters");
  if (user.find_first_not_of(". ") == std::string_view::npos) refuse("'s User cannot contain only periods or spaces");
  constexpr std::string_view kBarred = R"("/\:;|=,+*?<>@[])";
  if (has_any_of(user, kBarred)) refuse(fmt::format("'s User cannot contain the following characters: {}", kBarred));
}

void check_host_processes(const Part& spec) {
  const Json& usual = spec.json()["securityContext"]["windowsOptions"]["hostProcess"];
  bool any_on_host = false;
  bool all_on_host = true;
  check_each_container(spec, [&](const Part& container) {
    const Json& own = container.json()["securityContext"]["windowsOptions"]["hostProcess"];
    if (!own.is_null() && !usual.is_null() && own != usual) {
      container["securityContext"]["windowsOptions"]["hostProcess"].invalid(
          "pod hostProcess value must be identical if both are specified, was " + usual.dump());
    }
    any_on_host |= own.boolean(usual.boolean());
    all_on_host &= own.boolean(usual.boolean());
  });
  if (!any_on_host) return;
  if (!all_on_host)
    spec.invalid("", "If pod contains any hostProcess containers then all containers must be HostProcess containers");
  if (!spec.has("hostNetwork"))
    spec["hostNetwork"].invalid(false, "hostNetwork must be true if pod contains any hostProcess containers");
}

void forbid_linux_settings(const Part& spec) {
  constexpr std::string_view kWhy = "cannot be set for a windows pod";
  spec.forbid({"hostUsers", "hostPID", "hostIPC", "shareProcessNamespace"}, kWhy);
  const auto forbid_in = [&](const Part& holder) {
    holder["securityContext"].forbid(
        {"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "privileged",
         "procMount", "readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxChangePolicy", "seLinuxOptions",
         "seccompProfile", "supplementalGroups", "supplementalGroupsPolicy", "sysctls"},
        kWhy);
  };
  forbid_in(spec);
  check_each_container(spec, forbid_in);
}

}  // namespace

void check_windows_options(const Part& options) {
  if (options.empty()) return;
  if (options.has("gmsaCredentialSpecName")) options["gmsaCredentialSpecName"].must_be(formats::dns_subdomain);
  const Part credentials = options["gmsaCredentialSpec"];
  if (credentials.present() && credentials.empty()) credentials.invalid("gmsaCredentialSpec cannot be an empty string");
  if (credentials.str().size() > 65536) credentials.invalid("gmsaCredentialSpec size must be under 64 KiB");
  if (options.has("runAsUserName")) check_windows_account(options["runAsUserName"]);
}

void check_operating_system(const Part& spec) {
  check_host_processes(spec);
  const Part os = spec["os"];
  if (!os.present() || !os["name"].require() || !os.holding(os.json()["name"]).one_of({"linux", "windows"})) return;
  if (is_for_windows(spec.json())) return forbid_linux_settings(spec);
  const auto forbid_options = [](const Part& holder) {
    holder["securityContext"].forbid({"windowsOptions"}, "windows options cannot be set for a linux pod");
  };
  forbid_options(spec);
  check_each_container(spec, forbid_options);
}

}  // namespace fauxlet::fakes::apiserver

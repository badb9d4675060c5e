#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/result.hpp"
#include "src/wire/http/message.hpp"
#include "src/wire/http/url.hpp"
#include "src/wire/io/child.hpp"
#include "src/wire/tls/context.hpp"

namespace fauxlet::wire {

/// Where an API server is, and who we are to it.
struct ApiAccess {
  /// Its target is a prefix of every path.
  http::Url server;
  tls::ClientSettings tls;
  std::string token;
  /// Read anew for each request, since kubelets renew it; while it cannot be, the last token counts.
  std::string token_file;
  http::Headers impersonation;
  /// The context's, or the pod's.
  std::string ns = "default";
};

/// `paths` is one file, or several with colons between them, of which the first to say a thing counts. An empty
/// `context` is the current one. Ways to log in that are not supported, such as `exec`, are refused by name.
Result<ApiAccess> read_kubeconfig(const Files& files, std::string_view paths, std::string_view context);

/// From `kubeconfig` if it is not empty, or else from $KUBECONFIG, or else as the pod's service account. Never from
/// ~/.kube/config: an operator that is started by mistake must not find a cluster by itself.
Result<ApiAccess> find_api_access(const Files& files, const Environment& environment, std::string_view kubeconfig,
                                  std::string_view context);

}  // namespace fauxlet::wire

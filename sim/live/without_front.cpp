// Lets a live world run until the API server's HTTP front is there.
#include "fakes/apiserver/http/front.hpp"
#if !__has_include("fakes/apiserver/http/site.hpp")
#include "fakes/apiserver/api_server.hpp"
#include "src/wire/http/server.hpp"

namespace fauxlet::fakes::apiserver::http {

struct Site {
  Tokens tokens;
};

Tokens::Tokens(Backend& backend) : backend_(backend), admin_("none") {}
kube::ApiResult<std::string> Tokens::issue(const TokenSpec& /*spec*/) { return admin_; }
Front::Front(ApiServer& server) : site_(new Site{Tokens(server.backend())}) {}
Front::~Front() = default;
void Front::handle(std::shared_ptr<wire::http::Exchange> exchange) { exchange->respond({.status = 501}); }
Tokens& Front::tokens() { return site_->tokens; }
void Front::set_nodes(Nodes /*nodes*/) {}

}  // namespace fauxlet::fakes::apiserver::http
#endif

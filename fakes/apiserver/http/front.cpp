#include "fakes/apiserver/http/front.hpp"

#include <exception>
#include <optional>
#include <utility>

#include "fakes/apiserver/http/api_path.hpp"
#include "fakes/apiserver/http/front_state.hpp"
#include "fakes/apiserver/http/identity.hpp"
#include "fakes/apiserver/http/pages.hpp"
#include "fakes/apiserver/http/resources.hpp"
#include "fakes/apiserver/refusals.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

Task<kube::ApiResult<>> answer_visit(Visit& visit) {
  Result<wire::http::Target> target = wire::http::parse_target(visit.http().target);
  if (!target) co_return refusal::bad_request(target.error().message);
  visit.target = *std::move(target);
  if (auto known = identify(visit); !known) co_return known;

  std::optional<ApiPath> path = ApiPath::parse(visit.target.path);
  if (!path) co_return serve_page(visit);
  co_return co_await serve_resource(visit, *path);
}

Task<> receive_visit(FrontState& front, std::shared_ptr<wire::http::Exchange> exchange) {
  Visit visit{front, std::move(exchange)};
  // One request must not take the server from all the others.
  try {
    const kube::ApiResult<> answered = co_await answer_visit(visit);
    if (!answered) visit.refuse(answered.error());
  } catch (const std::exception& failure) {
    visit.refuse(refusal::internal(failure.what()));
  }
}

const char* reason_for_status(int status) {
  switch (status) {
    case 408:
      return "Timeout";
    case 413:
      return "RequestEntityTooLarge";
    case 429:
      return "TooManyRequests";
    case 500:
      return "InternalError";
    default:
      return "BadRequest";
  }
}

}  // namespace

Front::Front(ApiServer& server) : front_(std::make_unique<FrontState>(server)) {
  Tokens& tokens = front_->tokens;
  front_->backend.tokens = {
      .issue =
          [&tokens](const kube::Key& account, const Json& spec) {
            const Json& bound = spec["boundObjectRef"];
            return tokens.issue({account, bound["kind"].str(), bound["name"].str(), bound["uid"].str(),
                                 spec["audiences"].strings(), from_seconds(spec["expirationSeconds"].integer())});
          },
      .review = [&tokens](const Json& spec) { return tokens.review(spec); }};
}

Front::~Front() { front_->backend.tokens = {}; }

void Front::handle(std::shared_ptr<wire::http::Exchange> exchange) {
  front_->executor().spawn(receive_visit(*front_, std::move(exchange)));
}

wire::http::Response Front::word_refusal(int status, std::string message) {
  const kube::ApiError error{status, reason_for_status(status), std::move(message), {}};
  return {status, {{"Content-Type", std::string(kJsonType)}}, status_text(error.to_status())};
}

Tokens& Front::tokens() { return front_->tokens; }

void Front::set_nodes(Nodes nodes) { front_->nodes = std::move(nodes); }

}  // namespace fauxlet::fakes::apiserver::http

#pragma once

#include <string>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

bool is_token_secret(const Object& secret);

/// Fills each Secret of a service account's token, and deletes it when there is no such account.
class TokenFiller : public Controller {
 public:
  explicit TokenFiller(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<std::string>> issue_token(Object secret, Object account);

  kube::Informer& secrets_;
};

}  // namespace fauxlet::fakes::controllers

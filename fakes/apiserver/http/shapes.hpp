#pragma once

#include <span>
#include <string>

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// Refuses a shape that the answer to this verb cannot take.
kube::ApiResult<> check_shape(const Visit& visit, kube::Verb verb);

/// Shows objects of one resource as a client wants them: whole, as a table or as bare metadata. It may outlive the
/// visit.
class Shaper {
 public:
  Shaper(const Visit& visit, ServedPointer served);

  bool keeps_objects_whole() const { return wanted_.shape == Wanted::Shape::Whole; }
  /// A Status stays as it is.
  Json object(const Json& object) const;
  Json list(Json list) const;
  Json bookmark(const Json& object) const;

 private:
  Json metadata_of(const Json& object) const;
  Json table(std::span<const Json> objects, Json metadata) const;

  FrontState& front_;
  ServedPointer served_;
  Wanted wanted_;
  std::string include_object_;
};

}  // namespace fauxlet::fakes::apiserver::http

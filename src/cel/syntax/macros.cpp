#include "src/cel/syntax/macros.hpp"

#include <string_view>
#include <utility>

namespace fauxlet::cel {
namespace {

struct LoopMacro {
  std::string_view name;
  std::size_t locals;
  Expr::Loop loop;
  bool takes_filter = false;
};

constexpr LoopMacro kLoopMacros[] = {
    {"all", 1, Expr::Loop::All},
    {"all", 2, Expr::Loop::All},
    {"exists", 1, Expr::Loop::Exists},
    {"exists", 2, Expr::Loop::Exists},
    {"exists_one", 1, Expr::Loop::ExistsOne},
    {"exists_one", 2, Expr::Loop::ExistsOne},
    {"existsOne", 2, Expr::Loop::ExistsOne},
    {"filter", 1, Expr::Loop::Filter},
    {"map", 1, Expr::Loop::ToList, true},
    {"transformList", 2, Expr::Loop::ToList, true},
    {"transformMap", 2, Expr::Loop::ToMap, true},
    {"transformMapEntry", 2, Expr::Loop::ToEntries, true},
    {"sortBy", 1, Expr::Loop::SortBy},
};

/// Takes the first `count` arguments after the receiver as the names of locals.
void declare_locals(Expr& call, Expr::Kind kind, std::size_t count) {
  call.kind = kind;
  for (; count > 0; --count) {
    Expr& name = call.operands[1];
    if (!name.is(Expr::Kind::Name)) throw Rejection{name.offset, "argument must be a simple name"};
    if (!call.locals.empty() && call.locals[0] == name.name)
      throw Rejection{name.offset, "duplicate variable name: " + name.name};
    call.locals.push_back(std::move(name.name));
    call.operands.erase(call.operands.begin() + 1);
  }
}

void recognize_has(Expr& call) {
  Expr select = std::move(call.operands[0]);
  if (!select.is(Expr::Kind::Select)) throw Rejection{select.offset, "invalid argument to has() macro"};
  call = std::move(select);
  call.kind = Expr::Kind::Has;
}

void recognize_loop(Expr& call, Environment::Dialect dialect) {
  const std::size_t arguments = call.operands.size() - 1;
  for (const LoopMacro& macro : kLoopMacros) {
    if (macro.name != call.name) continue;
    if (macro.loop == Expr::Loop::SortBy && dialect == Environment::Dialect::Kubernetes) continue;
    if (arguments == macro.locals + 1 || (macro.takes_filter && arguments == macro.locals + 2)) {
      call.loop = macro.loop;
      declare_locals(call, Expr::Kind::Loop, macro.locals);
      return;
    }
  }
}

}  // namespace

void recognize_macro(Expr& call, Environment::Dialect dialect) {
  const std::size_t operands = call.operands.size();
  if (!call.has_receiver) {
    if (call.name == "has" && operands == 1) recognize_has(call);
  } else if (call.name == "bind" && operands == 4 && call.operands[0].is(Expr::Kind::Name) &&
             call.operands[0].name == "cel") {
    declare_locals(call, Expr::Kind::Bind, 1);
    call.operands.erase(call.operands.begin());
  } else if (call.name == "optMap" && operands == 3) {
    declare_locals(call, Expr::Kind::OptMap, 1);
  } else if (call.name == "optFlatMap" && operands == 3) {
    declare_locals(call, Expr::Kind::OptFlatMap, 1);
  } else if ((call.name == "or" || call.name == "orValue") && operands == 2) {
    call.kind = Expr::Kind::Fallback;
  } else {
    recognize_loop(call, dialect);
  }
}

}  // namespace fauxlet::cel

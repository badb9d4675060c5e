// Never built: tools/lint expects the coroutine rules to find the marked lines, and no others.
#include <functional>
#include <string>
#include <vector>

#include "fauxlet/core/task.hpp"

using fauxlet::Task;

Task<bool> ask(const std::vector<int>& numbers);
Task<bool> call(const std::function<void()>& work);
Task<bool> greet(const std::string& name = "nobody");

Task<bool> examples(const std::vector<int>& named) {
  co_await ask({1, 2});                     // wrong
  co_await call([] {});                     // wrong
  co_await greet();                         // wrong
  if (co_await ask(named)) co_return true;  // wrong
  while (co_await ask(named)) continue;     // wrong
  if (named.empty()) co_return false;
  const bool first = co_await ask(named);
  co_return first&& co_await ask(named);  // wrong
}

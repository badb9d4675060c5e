#include "reports/html.hpp"

#include <string_view>

#include "reports/json_report.hpp"
#include "reports/safe_text.hpp"

namespace fauxlet::reports {

// The files of reports/html/.
std::string_view page_markup();
std::string_view page_style();
std::string_view page_script();

std::string html_text(const Report& report) {
  // With no "<" in it, nothing in the data can end its element or open a comment.
  const std::string data = with_replacements(to_json(report).dump(), {{"<", "\\u003c"}});
  // The data goes in last, so that a marker in users' text is not taken for one.
  return with_replacements(std::string(page_markup()),
                           {{"{{style}}", page_style()}, {"{{script}}", page_script()}, {"{{report}}", data}});
}

}  // namespace fauxlet::reports

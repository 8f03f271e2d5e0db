# Embeds the report's style, its script and Chart.js, so that a report is one file that works offline.

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js DOC "Chart.js 3 or 4, as one script")
if(NOT CHART_JS)
  message(FATAL_ERROR "Chart.js is missing: install libjs-chart.js, or use ./run build, which installs it.")
endif()

set(folder ${PROJECT_SOURCE_DIR}/src/report/page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/page.css ${folder}/page.js ${CHART_JS})
file(READ ${folder}/page.css style)
file(READ ${folder}/page.js script)
file(READ ${CHART_JS} chart_js)

set(LEVYKIT_PAGE_ASSETS ${PROJECT_BINARY_DIR}/page_assets.cpp)
file(CONFIGURE OUTPUT ${LEVYKIT_PAGE_ASSETS} @ONLY CONTENT [[
#include "report/page/assets.hpp"

using namespace std::string_view_literals;

const std::string_view levykit::report::assets::style = R"asset(@style@)asset"sv;
const std::string_view levykit::report::assets::script = R"asset(@script@)asset"sv;
const std::string_view levykit::report::assets::chart_js = R"asset(@chart_js@)asset"sv;
]])

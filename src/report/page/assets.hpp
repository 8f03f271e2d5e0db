#pragma once

#include <string_view>

/// The files that every page carries, embedded by cmake/page_assets.cmake.
namespace levykit::report::assets {

extern const std::string_view style;
extern const std::string_view script;
extern const std::string_view chart_js;

}  // namespace levykit::report::assets

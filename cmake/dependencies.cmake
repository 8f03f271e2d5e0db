# Finds each library, and names the Debian package of one that is missing.

macro(levykit_find_package name debian_package)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "${name} is missing: install ${debian_package}, or use ./run build, which installs it.")
  endif()
endmacro()

macro(levykit_find_header variable header debian_package)
  find_path(${variable} ${header})
  if(NOT ${variable})
    message(FATAL_ERROR "${header} is missing: install ${debian_package}, or use ./run build, which installs it.")
  endif()
endmacro()

levykit_find_package(hwy libhwy-dev CONFIG)
levykit_find_package(TBB libtbb-dev CONFIG)
levykit_find_package(Boost "libboost1.81-dev or later" 1.81 CONFIG)
levykit_find_package(Eigen3 libeigen3-dev CONFIG)
levykit_find_package(fmt libfmt-dev CONFIG)
levykit_find_package(nlohmann_json nlohmann-json3-dev CONFIG)
levykit_find_package(CLI11 libcli11-dev CONFIG)
levykit_find_package(FastFloat libfast-float-dev CONFIG)
levykit_find_package(date libhowardhinnant-date-dev CONFIG)
levykit_find_package(ZLIB zlib1g-dev)
levykit_find_package(LibArchive libarchive-dev)
levykit_find_header(RANDOM123_INCLUDE_DIR Random123/philox.h librandom123-dev)
levykit_find_header(CSV_INCLUDE_DIR csv.h libcsv-dev)
find_library(CSV_LIBRARY csv REQUIRED)

# What a program that links the static library must link too.
set(LEVYKIT_LINKED_LIBRARIES hwy::hwy hwy::hwy_contrib TBB::tbb fmt::fmt date::date-tz ZLIB::ZLIB LibArchive::LibArchive ${CSV_LIBRARY})

# What the project's own sources, tests and benchmarks compile against.
add_library(levykit_private INTERFACE)
target_include_directories(levykit_private INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(levykit_private SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
target_link_libraries(levykit_private INTERFACE Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json
                      FastFloat::fast_float hwy::hwy fmt::fmt)
# Machines without AVX2 are rare enough to take the portable code, which halves the kernels' compile time.
target_compile_definitions(levykit_private INTERFACE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)" EIGEN_MPL2_ONLY)

# levykit is a static library, so a program that links it links these too.
include(CMakeFindDependencyMacro)
find_dependency(hwy CONFIG)
find_dependency(TBB CONFIG)
find_dependency(fmt CONFIG)
find_dependency(date CONFIG)
find_dependency(ZLIB)
find_dependency(LibArchive)

include(${CMAKE_CURRENT_LIST_DIR}/levykit-targets.cmake)

levykit_find_package(benchmark libbenchmark-dev CONFIG)

add_executable(levykit_bench EXCLUDE_FROM_ALL library.cpp)
target_link_libraries(levykit_bench PRIVATE levykit benchmark::benchmark)

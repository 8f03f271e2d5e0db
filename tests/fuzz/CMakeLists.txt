# Only the parts that the readers need are instrumented, which keeps this build short.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/core/*.cpp ${root}/src/numerics/*.cpp ${root}/src/model/*.cpp
     ${root}/src/io/*.cpp)
add_library(levykit_readers STATIC ${sources} ${root}/src/series/source.cpp ${root}/src/series/time.cpp)
target_include_directories(levykit_readers PUBLIC ${root}/include)
target_compile_definitions(levykit_readers PRIVATE LEVYKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(levykit_readers PUBLIC levykit_private ${LEVYKIT_LINKED_LIBRARIES})

foreach(reader table model)
  add_executable(${reader}_fuzzer ${reader}_fuzzer.cpp)
  target_link_libraries(${reader}_fuzzer PRIVATE levykit_readers -fsanitize=fuzzer)
endforeach()

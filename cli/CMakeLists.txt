file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(levykit_command ${sources})
set_target_properties(levykit_command PROPERTIES OUTPUT_NAME levykit)
target_link_libraries(levykit_command PRIVATE levykit levykit_private CLI11::CLI11)
# Argument handling is never the slow part, and compiles in half the time this way.
target_compile_options(levykit_command PRIVATE -O1)

if(SKBUILD)
  install(TARGETS levykit_command DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
else()
  install(TARGETS levykit_command)
endif()

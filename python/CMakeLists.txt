find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(LEVYKIT_PYTHON_OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/levykit CACHE PATH "Where the module and its stubs are written")

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOSTRIP ${sources})
target_link_libraries(_core PRIVATE levykit levykit_private)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${LEVYKIT_PYTHON_OUTPUT})

set(stubs ${LEVYKIT_PYTHON_OUTPUT}/_core.pyi ${LEVYKIT_PYTHON_OUTPUT}/_options.pyi)
add_custom_command(OUTPUT ${stubs} DEPENDS _core write_stubs.py COMMENT "Writing type stubs"
                   COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py $<TARGET_FILE:_core>)
add_custom_target(levykit_stubs ALL DEPENDS ${stubs})

if(SKBUILD)
  install(TARGETS _core DESTINATION levykit COMPONENT python)
  install(FILES ${stubs} DESTINATION levykit COMPONENT python)
endif()

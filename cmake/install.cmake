# What `cmake --install` lays down, so that another project can use find_package(levykit).

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/levykit)
install(TARGETS levykit EXPORT levykit-targets)
install(DIRECTORY include/levykit TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT levykit-targets NAMESPACE levykit:: DESTINATION ${config_folder})
write_basic_package_version_file(levykit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/levykit-config.cmake ${PROJECT_BINARY_DIR}/levykit-config-version.cmake DESTINATION ${config_folder})

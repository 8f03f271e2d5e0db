cmake_minimum_required(VERSION 3.22)
project(jump_rate LANGUAGES CXX)

find_package(levykit 0.1 REQUIRED)

add_executable(jump_rate main.cpp)
target_link_libraries(jump_rate PRIVATE levykit::levykit)

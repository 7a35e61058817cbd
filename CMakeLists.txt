cmake_minimum_required(VERSION 3.25)
project(kfast VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A fast replacement for kubectl apply")

option(KFAST_WERROR "Treat compiler warnings as errors" OFF)
option(KFAST_UNITY "Compile each folder as one unit: quicker from scratch, slower after an edit" ON)
option(KFAST_LIBFUZZER "Link the fuzz targets with libFuzzer (needs clang)" OFF)
set(KFAST_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and benchmarks" ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

include(cmake/dependencies.cmake)
include(cmake/compile.cmake)
add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

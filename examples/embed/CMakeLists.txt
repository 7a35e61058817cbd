cmake_minimum_required(VERSION 3.25)
project(deploy LANGUAGES CXX)

set(KFAST_GIT_URL "" CACHE STRING "Build kfast from this repository, rather than use the installed one")
set(KFAST_GIT_TAG main CACHE STRING "The tag, branch or commit to build")

if(KFAST_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(kfast GIT_REPOSITORY ${KFAST_GIT_URL} GIT_TAG ${KFAST_GIT_TAG})
  FetchContent_MakeAvailable(kfast)
else()
  find_package(kfast 0.1 REQUIRED)
endif()

add_executable(deploy deploy.cc)
target_link_libraries(deploy PRIVATE kfast::kfast)

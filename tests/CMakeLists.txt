find_package(GTest REQUIRED)

# One test program for each folder of src/, such as value_test.
add_custom_target(unit_tests)
kfast_source_folders(folders)
list(FILTER folders EXCLUDE REGEX "^(cel/conformance|defaults/filter|fuzz|e2e)")
foreach(folder IN LISTS folders)
  string(MAKE_C_IDENTIFIER ${folder}_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE KFAST_TESTDATA="${PROJECT_SOURCE_DIR}/testdata")
  # Optimising GoogleTest's macros takes far longer than running the tests.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE kfast_library ${KFAST_LIBRARIES} GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
  add_dependencies(unit_tests ${name})
endforeach()

add_subdirectory(cel/conformance)
add_subdirectory(defaults/filter)
add_subdirectory(fuzz)

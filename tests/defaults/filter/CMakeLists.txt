# How tests/differential/defaults.py calls the library. It looks for the program beside kfast.
add_executable(defaults_filter main.cc)
set_target_properties(defaults_filter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(defaults_filter PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(defaults_filter PRIVATE kfast_library ${KFAST_LIBRARIES})
add_dependencies(unit_tests defaults_filter)

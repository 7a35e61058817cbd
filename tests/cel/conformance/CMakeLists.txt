# Not a test of its own, since the cases are not part of the project.
add_executable(cel_conformance main.cc text_proto.cc)
target_include_directories(cel_conformance PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(cel_conformance PRIVATE -O0)
target_link_libraries(cel_conformance PRIVATE kfast_library ${KFAST_LIBRARIES})

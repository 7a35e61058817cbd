find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(kfast_bench ${sources})
target_include_directories(kfast_bench PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(kfast_bench PRIVATE KFAST_TESTDATA="${PROJECT_SOURCE_DIR}/testdata")
target_link_libraries(kfast_bench PRIVATE kfast_library ${KFAST_LIBRARIES} benchmark::benchmark_main)

add_executable(yaml_events yardstick/yaml_events.cc)
target_link_libraries(yaml_events PRIVATE PkgConfig::kfast_libyaml)

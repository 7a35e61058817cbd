add_compile_definitions(KFAST_VERSION="${PROJECT_VERSION}")

add_library(kfast_library STATIC)
add_library(kfast::kfast ALIAS kfast_library)
set_target_properties(kfast_library PROPERTIES OUTPUT_NAME kfast EXPORT_NAME kfast LINKER_LANGUAGE CXX)
target_compile_features(kfast_library PUBLIC cxx_std_20)
target_include_directories(kfast_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(kfast_library PRIVATE ${KFAST_LIBRARIES})

kfast_source_folders(folders)
list(REMOVE_ITEM folders cli)
foreach(folder IN LISTS folders)
  string(MAKE_C_IDENTIFIER kfast_${folder} name)
  kfast_folder_library(${name} ${folder})
  target_sources(kfast_library PRIVATE $<TARGET_OBJECTS:${name}>)
endforeach()

file(GLOB bundles schema/builtin/*.json)
set_source_files_properties(schema/builtin.cc PROPERTIES OBJECT_DEPENDS "${bundles}"
                            COMPILE_DEFINITIONS KFAST_BUNDLES="${CMAKE_CURRENT_SOURCE_DIR}/schema/builtin")

# A parent project gets the library alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(kfast ${sources})
set_target_properties(kfast PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(kfast PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# Loading these three as shared objects takes longer than validating a small file.
foreach(name IN ITEMS re2 yaml-cpp yaml)
  find_library(KFAST_ARCHIVE_${name} lib${name}.a)
  if(KFAST_ARCHIVE_${name} AND EXISTS /usr/share/doc/lib${name}-dev/copyright)
    list(APPEND archives ${KFAST_ARCHIVE_${name}})
    install(FILES /usr/share/doc/lib${name}-dev/copyright DESTINATION share/doc/kfast RENAME copyright.lib${name}
            COMPONENT program)
  endif()
endforeach()
target_link_libraries(kfast PRIVATE kfast_library ${archives} -Wl,--as-needed ${KFAST_LIBRARIES} CLI11::CLI11)

if(KFAST_ARCHIVES)
  # The same objects, linked again. The library goes by its file, to leave its shared libraries behind.
  add_executable(kfast-static $<TARGET_OBJECTS:kfast> static_lookup.cc)
  add_dependencies(kfast-static kfast)
  set_target_properties(kfast-static PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINKER_LANGUAGE CXX)
  target_link_directories(kfast-static PRIVATE ${KFAST_ARCHIVES})
  target_link_libraries(kfast-static PRIVATE -static $<TARGET_FILE:kfast_library> -lcurl -lnghttp2 -lssl -lcrypto
                                             -lz -lfmt -lsimdjson -lyaml-cpp -lyaml -lre2)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD ${KFAST_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# -O3 takes much longer to compile and measures no faster.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Designated initialisers leave out fields on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
                    -Wnon-virtual-dtor -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports overlapping copies inside std::string's operator+ (GCC bug 105329), and takes
  # a folder compiled as one unit for a set of headers.
  add_compile_options(-Wno-restrict -Wno-subobject-linkage)
endif()
if(KFAST_WERROR)
  add_compile_options(-Werror)
endif()
if(KFAST_SANITIZE)
  add_compile_options(-fsanitize=${KFAST_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KFAST_SANITIZE})
endif()
if(KFAST_LIBFUZZER)
  # clang 14 cannot compile a coroutine with the function check.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=function)
endif()

# An object library of the sources in one folder.
function(kfast_folder_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PUBLIC ${KFAST_LIBRARIES})
endfunction()

# Sets `result` to every folder below the current one that holds a source file.
function(kfast_source_folders result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cc)
  list(TRANSFORM sources REPLACE "/[^/]*$" "")
  list(FILTER sources EXCLUDE REGEX "\\.cc$")
  list(REMOVE_DUPLICATES sources)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

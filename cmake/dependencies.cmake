# Sets KFAST_LIBRARIES, and KFAST_MISSING to a message if some are not there. It is installed for
# find_package(kfast) too, where a missing library must not end the caller's configuration.
find_package(Threads QUIET)
find_package(CURL 7.85 QUIET)
find_package(OpenSSL QUIET)
find_package(ZLIB QUIET)
find_package(fmt QUIET)
find_package(simdjson QUIET)
find_package(yaml-cpp QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(kfast_libyaml QUIET IMPORTED_TARGET yaml-0.1)
  pkg_check_modules(kfast_re2 QUIET IMPORTED_TARGET re2)
endif()

set(KFAST_LIBRARIES Threads::Threads CURL::libcurl OpenSSL::Crypto ZLIB::ZLIB fmt::fmt simdjson::simdjson
                    yaml-cpp PkgConfig::kfast_libyaml PkgConfig::kfast_re2)

set(KFAST_MISSING "")
foreach(kfast_needed IN LISTS KFAST_LIBRARIES)
  if(NOT TARGET ${kfast_needed})
    string(APPEND KFAST_MISSING " ${kfast_needed}")
  endif()
endforeach()
if(KFAST_MISSING)
  set(KFAST_MISSING "kfast lacks these libraries:${KFAST_MISSING}. On Debian, its scripts/setup installs them.")
endif()

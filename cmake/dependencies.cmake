find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CURL 7.80 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

set(KFAST_LIBRARIES Threads::Threads CURL::libcurl OpenSSL::Crypto ZLIB::ZLIB fmt::fmt simdjson::simdjson
                    yaml-cpp PkgConfig::libyaml PkgConfig::re2)

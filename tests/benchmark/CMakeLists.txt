find_package(PkgConfig REQUIRED)
pkg_check_modules(peers REQUIRED IMPORTED_TARGET botan-2 libcrypto++ libgcrypt)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(peer-benchmark ${sources})
target_link_libraries(peer-benchmark PRIVATE lanecrypt_core PkgConfig::peers)
set_target_properties(peer-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

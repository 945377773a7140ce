find_package(PkgConfig REQUIRED)
pkg_check_modules(cryptopp REQUIRED IMPORTED_TARGET libcrypto++)
pkg_search_module(botan REQUIRED IMPORTED_TARGET botan-3 botan-2)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(peer-benchmark ${sources})
target_link_libraries(peer-benchmark PRIVATE lanecrypt_core PkgConfig::botan PkgConfig::cryptopp ${CMAKE_DL_LIBS})
set_target_properties(peer-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Distributions are dropping libmcrypt, the only peer for Rijndael's wide blocks.
find_library(LANECRYPT_MCRYPT mcrypt)
target_compile_definitions(peer-benchmark PRIVATE HAVE_MCRYPT=$<BOOL:${LANECRYPT_MCRYPT}>)
if(LANECRYPT_MCRYPT)
  target_link_libraries(peer-benchmark PRIVATE ${LANECRYPT_MCRYPT})
else()
  message(STATUS "libmcrypt is missing, so the benchmark has no peer for Rijndael")
endif()

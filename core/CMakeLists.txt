find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
find_library(LANECRYPT_RHASH rhash REQUIRED)

# Everything but the public interface. The program and the tests link it statically.
set(layers base os stream digest engine modes codec keys formats values operation measure)
list(TRANSFORM layers APPEND "/*.cpp")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layers})
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/os/posix/[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/os/windows/[^/]*$")
endif()
add_library(lanecrypt_core STATIC ${sources})
precompile_headers(lanecrypt_core)
if(LANECRYPT_SANITIZE)
  # Checking every step of these unrolled rounds takes minutes to compile. Like the assembly, they go unchecked.
  set_source_files_properties(keys/lanes/kernels.cpp ciphers/serpent/serpent.cpp
                              PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)
endif()
target_include_directories(lanecrypt_core PUBLIC . include)
target_compile_definitions(lanecrypt_core PUBLIC LANECRYPT_ASM=$<BOOL:${LANECRYPT_ASM}>
                                                 LANECRYPT_VERSION="${PROJECT_VERSION}")
target_link_libraries(lanecrypt_core PUBLIC OpenSSL::Crypto PkgConfig::sodium PkgConfig::utf8proc ZLIB::ZLIB
                                            BZip2::BZip2 ${LANECRYPT_RHASH} Threads::Threads Iconv::Iconv
                                            PkgConfig::isal $<$<BOOL:${WIN32}>:ntdll>)
target_link_libraries(lanecrypt_core PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json)

add_subdirectory(ciphers)
unite_folders(lanecrypt_core)
add_subdirectory(api)

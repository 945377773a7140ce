# Language level, warnings, hardening and sanitizers, for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(CheckPIESupported)
check_pie_supported()

if(LANECRYPT_ASM)
  find_program(CMAKE_ASM_NASM_COMPILER nasm)
  if(NOT CMAKE_ASM_NASM_COMPILER)
    message(FATAL_ERROR "nasm is missing: run packaging/install-deps.sh, or configure with -DLANECRYPT_ASM=OFF")
  endif()
  enable_language(ASM_NASM)
endif()

set(cxx_flags
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast -Wcast-qual -Wformat=2
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wundef -fstack-protector-strong)
if(LANECRYPT_WERROR)
  list(APPEND cxx_flags -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 warns about "text" + std::string in its own library (GCC bug 105329).
  list(APPEND cxx_flags -Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND LANECRYPT_UNITY)
  # GCC takes an included source for a header.
  list(APPEND cxx_flags -Wno-subobject-linkage)
endif()
if(x86_64_elf)
  list(APPEND cxx_flags -fcf-protection=full -fstack-clash-protection)
endif()
if(WIN32)
  # GCC spills wide vectors as if this stack were aligned for them (GCC bug 54412).
  list(APPEND cxx_flags -Wa,-muse-unaligned-vector-move -D_WIN32_WINNT=0x0A00)
endif()

if(LANECRYPT_SANITIZE)
  list(APPEND cxx_flags -fsanitize=${LANECRYPT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
       -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LANECRYPT_SANITIZE})
elseif(NOT CMAKE_BUILD_TYPE STREQUAL "Debug" AND NOT CMAKE_CXX_FLAGS MATCHES "_FORTIFY_SOURCE")
  list(APPEND cxx_flags -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()
if(LANECRYPT_FUZZ)
  list(APPEND cxx_flags -fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(CMAKE_SIZEOF_VOID_P LESS 8)
  list(APPEND cxx_flags -D_FILE_OFFSET_BITS=64)
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")
if(WIN32)
  # As much stack as Linux gives a thread.
  add_link_options(-static -fstack-protector-strong LINKER:--stack,8388608)
elseif(NOT APPLE)
  add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack,--as-needed)
endif()

# Reading the standard headers is half the time that a file takes.
function(precompile_headers target)
  set(headers algorithm array atomic chrono deque functional map memory mutex optional random set span stdexcept string
              thread variant vector ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Clang's analyzer looks into included sources only from a file with "UnifiedSource" in its name.
function(unite_folders target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REGEX REPLACE "/ciphers/.*" "/ciphers" folder ${folder})
    string(MAKE_C_IDENTIFIER "UnifiedSource ${folder}" group)
    # A definition that a header reads must come first, and the recipes of programs share their private names.
    file(STRINGS ${source} definitions REGEX "^#define OPENSSL_")
    if(NOT definitions AND NOT folder MATCHES "/programs$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LANECRYPT_UNITY} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

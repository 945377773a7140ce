cmake_minimum_required(VERSION 3.20)
project(
  lanecrypt
  VERSION 1.0.0
  DESCRIPTION "File encryption with the classic ciphers, many blocks at a time"
  LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(CMakeDependentOption)
include(GNUInstallDirs)

set(nasm_fits OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT APPLE)
  set(nasm_fits ON)
  set(x86_64_elf ${UNIX})
endif()
cmake_dependent_option(LANECRYPT_ASM "Build the NASM kernels" ON nasm_fits OFF)
option(BUILD_TESTING "Build the tests" ON)
option(LANECRYPT_BENCHMARK "Build the benchmark against other libraries" OFF)
option(LANECRYPT_FUZZ "Build the fuzz targets with libFuzzer (Clang)" OFF)
option(LANECRYPT_UNITY "Compile each folder as one file, which is quicker" OFF)
option(LANECRYPT_WERROR "Treat warnings as errors" OFF)
set(LANECRYPT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(packaging/cmake/compiler.cmake)

add_subdirectory(core)
add_subdirectory(asm)
add_subdirectory(app)
if(WIN32)
  return() # the rest is for POSIX systems
endif()
add_subdirectory(man)
add_subdirectory(packaging/completions)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

add_subdirectory(faults)
add_subdirectory(fuzz)
if(LANECRYPT_BENCHMARK)
  add_subdirectory(benchmark)
endif()
add_subdirectory(evidence)

file(GLOB cli_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/test_*.py)
foreach(file IN LISTS cli_tests)
  add_test(NAME "cli ${file}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/run.sh ${PROJECT_BINARY_DIR} ${file})
  # pytest exits with 5 when all of a file is marked slow.
  set_tests_properties("cli ${file}" PROPERTIES LABELS cli SKIP_RETURN_CODE 5)
endforeach()

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 is missing, so the tests won't be built. packaging/install-deps.sh --tests installs it.")
  return()
endif()

function(add_catch_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE lanecrypt_core lanecrypt catch-main)
  target_precompile_headers(${target} PRIVATE unit/catch.hpp)
  precompile_headers(${target})
  unite_folders(${target})
endfunction()

add_library(catch-main STATIC unit/main.cpp)
target_link_libraries(catch-main PUBLIC Catch2::Catch2)
target_compile_definitions(catch-main PUBLIC LANECRYPT_CATCH_VERSION=${Catch2_VERSION_MAJOR})
# Catch2's macros are slow to optimise, and the code under test is optimised anyway.
target_compile_options(catch-main PUBLIC "SHELL:-O0 -U_FORTIFY_SOURCE" PRIVATE -fno-sanitize=all)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # Clang 22 calls Catch2 2's __COUNTER__ an extension.
  target_compile_options(catch-main PUBLIC -Wno-unknown-warning-option -Wno-c2y-extensions)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
add_catch_program(unit-tests ${unit_sources})

# All that tests/evidence/races.sh needs to compile.
set(threaded_sources "")
foreach(source IN LISTS unit_sources)
  file(STRINGS ${source} threaded REGEX "^TEST_CASE.*thread")
  if(threaded)
    list(APPEND threaded_sources ${source})
  endif()
endforeach()
if(LANECRYPT_SANITIZE STREQUAL "thread")
  add_catch_program(thread-tests ${threaded_sources})
endif()

include(Catch)
catch_discover_tests(unit-tests)

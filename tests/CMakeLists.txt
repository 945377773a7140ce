add_subdirectory(fuzz)

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(WARNING "Catch2 is missing, so the tests won't be built. packaging/install-deps.sh --tests installs it.")
  return()
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE lanecrypt_core lanecrypt Catch2::Catch2)
target_compile_definitions(unit-tests PRIVATE LANECRYPT_CATCH_VERSION=${Catch2_VERSION_MAJOR})
# Catch2's macros are slow to optimise, and the code under test is optimised anyway.
target_compile_options(unit-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0 -U_FORTIFY_SOURCE>)
include(Catch)
catch_discover_tests(unit-tests)

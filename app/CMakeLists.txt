find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)

# All but main(), so that the completions can be written from the same tables.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(lanecrypt_app STATIC ${sources})
precompile_headers(lanecrypt_app)
unite_folders(lanecrypt_app)
target_include_directories(lanecrypt_app PUBLIC .)
target_link_libraries(lanecrypt_app PUBLIC lanecrypt_core PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# These are mostly a library's templates, which take long to optimise and run for a moment.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  set_source_files_properties(cli/parse.cpp ui/messages.cpp ui/tables.cpp commands/list.cpp
                              PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_executable(lanecrypt_program main.cpp)
target_link_libraries(lanecrypt_program PRIVATE lanecrypt_app)

# For a small file, loading shared libraries is most of the run. The cryptographic ones stay shared, to get their updates.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" LANECRYPT_HAS_STATIC_RUNTIME)
if(LANECRYPT_HAS_STATIC_RUNTIME AND NOT LANECRYPT_SANITIZE)
  target_link_options(lanecrypt_program PRIVATE -static-libstdc++ -static-libgcc)
  target_link_libraries(lanecrypt_app PRIVATE spdlog::spdlog_header_only)
  set_source_files_properties(ui/messages.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)
else()
  target_link_libraries(lanecrypt_app PRIVATE spdlog::spdlog)
endif()

set_target_properties(lanecrypt_program PROPERTIES OUTPUT_NAME lanecrypt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS lanecrypt_program)

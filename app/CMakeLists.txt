find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(lanecrypt_program ${sources})
target_include_directories(lanecrypt_program PRIVATE .)
target_link_libraries(lanecrypt_program PRIVATE lanecrypt_core CLI11::CLI11 spdlog::spdlog)
set_target_properties(lanecrypt_program PROPERTIES OUTPUT_NAME lanecrypt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS lanecrypt_program)

# For static builds. Debian's own file insists on the shared library.
find_package(fmt REQUIRED)
add_library(spdlog::spdlog_header_only INTERFACE IMPORTED)
target_link_libraries(spdlog::spdlog_header_only INTERFACE fmt::fmt-header-only)

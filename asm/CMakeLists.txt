add_executable(des-circuit-search EXCLUDE_FROM_ALL des/search/main.cpp)
target_include_directories(des-circuit-search PRIVATE ../core)

if(NOT LANECRYPT_ASM)
  return()
endif()

get_target_property(patterns lanecrypt_core CIPHER_FOLDERS)
list(TRANSFORM patterns APPEND "/*.asm")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
file(GLOB_RECURSE includes CONFIGURE_DEPENDS *.inc)

add_library(lanecrypt_asm OBJECT ${sources})
target_include_directories(lanecrypt_asm PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/)
target_compile_options(lanecrypt_asm PRIVATE $<$<BOOL:${LANECRYPT_WERROR}>:-Werror>)
set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${includes}")
target_link_libraries(lanecrypt_core PRIVATE lanecrypt_asm)

# A toolchain for one static program: Debian's GCC for LANECRYPT_CPU, on the CMAKE_SYSROOT that release/sysroot.sh fills.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${LANECRYPT_CPU})
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LANECRYPT_CPU)
set(triple ${LANECRYPT_CPU}-linux-gnu)
set(libraries ${CMAKE_SYSROOT}/usr/lib/${triple})
set(CMAKE_CXX_COMPILER ${triple}-g++)
# The build runs one of its own programs, which writes the completions.
if(LANECRYPT_CPU STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR env)
else()
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${LANECRYPT_CPU})
endif()

# Debian's cross compilers put their own glibc before any sysroot, so the search paths are spelt out.
execute_process(COMMAND ${triple}-g++ -xc++ -E -v /dev/null OUTPUT_QUIET ERROR_VARIABLE search_path)
string(REGEX MATCHALL "\n /[^ \n]*(/c\\+\\+/[^ \n]*|/[0-9]+/include)" own_headers "${search_path}")
string(REGEX REPLACE ";?\n" " -isystem" own_headers "${own_headers}")
set(CMAKE_CXX_FLAGS_INIT "-nostdinc ${own_headers} -isystem =/usr/include/${triple} -isystem =/usr/include")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-pie -B\"${libraries}\" -L\"${libraries}\" -s")
# What the libraries need in their turn.
set(CMAKE_CXX_STANDARD_LIBRARIES "-lzstd -lz -lgpg-error -Wl,--wrap=dlopen -lno_dlopen")

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(fmt_DIR ${CMAKE_CURRENT_LIST_DIR}/header-only CACHE PATH "")
set(spdlog_DIR ${CMAKE_CURRENT_LIST_DIR}/header-only CACHE PATH "")

# Built on demand by the scripts here. foreign-cpus.sh compiles its program itself; this copy is for a native run.
add_executable(portable-answers EXCLUDE_FROM_ALL portable_answers.cpp)
target_link_libraries(portable-answers PRIVATE lanecrypt_core)
add_library(sodium-stand-in OBJECT EXCLUDE_FROM_ALL stand_in/sodium.cpp)

find_path(LANECRYPT_VALGRIND_INCLUDE valgrind/memcheck.h)
if(LANECRYPT_VALGRIND_INCLUDE)
  add_executable(secret-tracer EXCLUDE_FROM_ALL secret_tracer.cpp)
  target_include_directories(secret-tracer SYSTEM PRIVATE ${LANECRYPT_VALGRIND_INCLUDE})
  target_link_libraries(secret-tracer PRIVATE lanecrypt_core)
endif()

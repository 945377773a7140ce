# The one list of ciphers. Each line is a folder here (and in asm/, if it has assembly).
set(folders
    aes
    camellia
    aria
    sm4
    chacha20
    twofish
    serpent
    idea
    des
    rc5
    rijndael
    rc2
    blowfish
    cast5
    cast256
    seed
    xtea
    gost
    safer
    saferplus
    shark
    square
    loki97
    loki91
    misty1
    feal
    threeway
    khufu
    khafre
    rc4
    seal
    wake
    enigma
)

set(registrations "")
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    string(APPEND registrations "LANECRYPT_CIPHER_FOLDER(${folder})\n")
    target_sources(lanecrypt_core PRIVATE ${sources})
  endif()
endforeach()

# Clang would move Khufu's blocks in and out of vectors around each look-up, which makes eight slower than one.
set_source_files_properties(khufu/khufu.cpp TARGET_DIRECTORY lanecrypt_core
                            PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-fno-slp-vectorize>)

pkg_check_modules(gcrypt REQUIRED IMPORTED_TARGET GLOBAL libgcrypt>=1.10)
target_link_libraries(lanecrypt_core PUBLIC PkgConfig::gcrypt)

file(CONFIGURE OUTPUT cipher_folders.inc CONTENT "${registrations}")
target_include_directories(lanecrypt_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(lanecrypt_core PROPERTIES CIPHER_FOLDERS "${folders}")

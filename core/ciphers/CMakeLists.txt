# The one list of ciphers. Each line is a folder here (and in asm/, if it has assembly), then the
# names that it adds, for the shell completions.
set(cipher_list
    "idea      idea"
    "des       des 3des 2des desx"
    "rc5       rc5 rc5-16 rc5-32 rc5-64"
    "aes       aes-128 aes-192 aes-256"
    "blowfish  blowfish blowfish-compat"
    "cast5     cast5"
    "rc4       rc4"
    "safer     safer-k64 safer-sk64 safer-k128 safer-sk128"
    "shark     shark"
    "square    square"
    "khufu     khufu"
    "seal      seal"
)

set(folders "")
set(names "")
set(registrations "")
foreach(line IN LISTS cipher_list)
  separate_arguments(line)
  list(POP_FRONT line folder)
  list(APPEND folders ${folder})
  list(APPEND names ${line})
  string(APPEND registrations "LANECRYPT_CIPHER_FOLDER(${folder})\n")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(lanecrypt_core PRIVATE ${sources})
endforeach()

file(CONFIGURE OUTPUT cipher_folders.inc CONTENT "${registrations}")
target_include_directories(lanecrypt_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(lanecrypt_core PROPERTIES CIPHER_FOLDERS "${folders}" CIPHER_NAMES "${names}")

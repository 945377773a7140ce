find_program(LANECRYPT_AWK NAMES awk mawk gawk REQUIRED)

set(format_page ${CMAKE_CURRENT_BINARY_DIR}/lanecrypt.5)
add_custom_command(
  OUTPUT ${format_page}
  COMMAND ${LANECRYPT_AWK} -v main_page=lanecrypt.1 -v output=${format_page} -f from_markdown.awk ../docs/format.md
  DEPENDS lanecrypt.1 from_markdown.awk ../docs/format.md
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${format_page})

install(FILES lanecrypt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${format_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)

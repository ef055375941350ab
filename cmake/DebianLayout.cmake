# CPack runs this on the staged files. It makes those of a .deb follow Debian's customs.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

file(COPY_FILE ${share}/doc/proflint/NOTICE ${share}/doc/proflint/copyright)

# Debian's zsh reads site-functions only under /usr/local.
if(EXISTS ${share}/zsh/site-functions)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
if(EXISTS ${share}/man/man1/proflint.1)
  execute_process(COMMAND gzip -9n ${share}/man/man1/proflint.1 COMMAND_ERROR_IS_FATAL ANY)
endif()

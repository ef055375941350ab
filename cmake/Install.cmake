# What `cmake --install` gives. No file names the prefix, so the whole can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/package)

install(TARGETS proflint)
if(PROFLINT_GATE)
  install(TARGETS proflint-gate)
  install(FILES deploy/nginx.conf DESTINATION ${CMAKE_INSTALL_DATADIR}/proflint)
endif()
install(TARGETS proflint_static proflint_shared EXPORT proflint
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/proflint.h TYPE INCLUDE)

# The program writes these itself, so a cross build may lack them.
function(proflint_install_generated what folder)
  if(TARGET proflint_${what})
    install(FILES $<TARGET_PROPERTY:proflint_${what},FILE> DESTINATION ${folder})
  endif()
endfunction()

proflint_install_generated(man ${CMAKE_INSTALL_MANDIR}/man1)
proflint_install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
proflint_install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
proflint_install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# The CMake package.
set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/proflint)
configure_file(cmake/proflint-config.cmake.in ${generated}/proflint-config.cmake @ONLY)
write_basic_package_version_file(${generated}/proflint-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT proflint NAMESPACE proflint:: FILE proflint-targets.cmake DESTINATION ${folder})
install(FILES ${generated}/proflint-config.cmake ${generated}/proflint-config-version.cmake
  DESTINATION ${folder})

# pkg-config. -lproflint finds the shared library first, so the static one has a file of its own.
function(proflint_install_pkgconfig name libraries private_libraries)
  file(RELATIVE_PATH include_folder
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/proflint.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

list(JOIN PROFLINT_NEEDS " -l" needs)
proflint_install_pkgconfig(proflint [[-L${libdir} -lproflint]] "-l${needs} -lm")
proflint_install_pkgconfig(proflint-static "\${libdir}/libproflint.a -l${needs} -lm" "")

# Licences. Those of the code that is linked in go along where the system has them, as Debian does.
install(FILES LICENSE NOTICE TYPE DOC)
set(linked_in libiberty-dev libxxhash-dev)
if(PROFLINT_BUNDLE)
  list(APPEND linked_in libdeflate-dev libzstd-dev liblz4-dev libyajl-dev libpcre2-dev)
endif()
if(TARGET proflint_llhttp)
  list(APPEND linked_in node-llhttp)
endif()
foreach(package IN LISTS linked_in)
  install(FILES /usr/share/doc/${package}/copyright
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME ${package}.txt OPTIONAL)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

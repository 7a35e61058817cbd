# The components: `program`, `manual` and `library` make a plain installation. The .deb has `program`
# and `debian`, which holds the files of `manual` in the places that Debian wants.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/kfast.1 ${generated}/kfast ${generated}/_kfast
  COMMAND kfast completion man > ${generated}/kfast.1
  COMMAND kfast completion bash > ${generated}/kfast
  COMMAND kfast completion zsh > ${generated}/_kfast
  DEPENDS kfast
  COMMENT "Generating the man page and shell completion"
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${generated}/kfast.1)
# kubectl runs a program of this name for `kubectl fast`. The link serves the completion's folder too.
file(CREATE_LINK kfast ${PROJECT_BINARY_DIR}/kubectl-fast SYMBOLIC)
file(CREATE_LINK kfast.1 ${generated}/kubectl-fast.1 SYMBOLIC)
file(CREATE_LINK kfast.1.gz ${generated}/kubectl-fast.1.gz SYMBOLIC)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS kfast COMPONENT program)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-fast TYPE BIN COMPONENT program)
install(FILES ${generated}/kfast ${PROJECT_BINARY_DIR}/kubectl-fast DESTINATION ${data}/bash-completion/completions
        COMPONENT program)

install(FILES ${generated}/kfast.1 ${generated}/kubectl-fast.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
        COMPONENT manual)
install(FILES ${generated}/_kfast DESTINATION ${data}/zsh/site-functions COMPONENT manual)
install(FILES LICENSE TYPE DOC COMPONENT manual)

set(debian_only COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES ${generated}/kfast.1 ${generated}/kubectl-fast.1.gz DESTINATION share/man/man1 ${debian_only})
install(CODE [[execute_process(COMMAND gzip -9nf "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/man/man1/kfast.1"
                               COMMAND_ERROR_IS_FATAL ANY)]] ${debian_only})
install(FILES ${generated}/_kfast DESTINATION share/zsh/vendor-completions ${debian_only})
install(FILES LICENSE DESTINATION share/doc/kfast RENAME copyright ${debian_only})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/kfast)
install(TARGETS kfast_library EXPORT kfast-targets COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/kfast TYPE INCLUDE COMPONENT library)
install(EXPORT kfast-targets NAMESPACE kfast:: DESTINATION ${package} COMPONENT library)
configure_package_config_file(cmake/kfast-config.cmake.in ${generated}/kfast-config.cmake
                              INSTALL_DESTINATION ${package} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${generated}/kfast-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/kfast-config.cmake ${generated}/kfast-config-version.cmake cmake/dependencies.cmake
        DESTINATION ${package} COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} kfast program / ${PROJECT_BINARY_DIR} kfast debian /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The kfast authors <kfast@example.com>" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Applies Kubernetes manifests as kubectl does, and says without a cluster what
an API server would refuse.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
include(CPack)

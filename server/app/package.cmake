# The Debian package that `./dev package` makes, of all that `cmake --install` installs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME cindertide)
set(CPACK_PACKAGE_CONTACT "The Cindertide developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "server for voxel worlds that flood, burn and move")
set(CPACK_PACKAGE_DESCRIPTION "An authoritative multiplayer server, with its page for browsers, and
the client library with its C and C++ headers.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For clients, peers and key sets, whose certificates are checked against the system's authorities.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
# This also runs ldconfig at installation and removal.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)

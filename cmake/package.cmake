# Debian packages, for `cpack` in the build folder. Their dependencies are found by dpkg-shlibdeps.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The backtrack authors" CACHE STRING "The packages' maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME backtrack)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, libgmp-dev")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "gcc | clang, libc6-dev")
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "A command and a C library for n-queens, exact cover, two-player games and rules of your own.")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME backtrack-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "backtrack (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)
set(CPACK_DEBIAN_MPI_DESCRIPTION "The command that shares a count between the ranks of an MPI job.")

include(CPack)

# CPack reads this once for each kind of package.

if(CPACK_GENERATOR STREQUAL "DEB")
  list(REMOVE_ITEM CPACK_COMPONENTS_ALL libraries)
else()
  list(REVERSE CPACK_COMPONENTS_ALL) # viaduct comes first, as its MPICH's libraries must
  set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()

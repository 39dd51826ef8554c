# viaduct_unify(TARGET)
# Compiles a target's C++ files as one, but for those with options of their own. That takes a third
# of the time, and in return no two of them may use one name in their unnamed namespaces.
# clang-tidy's analyser follows such a file's includes only if it bears this group's name.
function(viaduct_unify target)
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# viaduct_part(FOLDER [USES folder...] [LIBRARIES target...])
# Makes a folder a library, and refuses an include from any folder that it is not said to use.
function(viaduct_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp ${folder}/*.f90)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"[a-z_]+/")
    list(TRANSFORM includes REPLACE "^#include \"([a-z_]+)/.*" "\\1")
    list(REMOVE_ITEM includes ${folder} ${part_USES})
    if(includes)
      message(FATAL_ERROR "${source} includes from ${includes}, which ${folder} may not use")
    endif()
  endforeach()
  add_library(${folder} STATIC ${sources})
  viaduct_unify(${folder})
  target_link_libraries(${folder} PUBLIC ${part_USES} ${part_LIBRARIES})
endfunction()

# viaduct_embed(VARIABLE FILE...) reads files for configure_file, and again when they change.
function(viaduct_embed variable)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^[^/]")
  set(all "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    string(APPEND all "${text}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

# viaduct_unify(TARGET)
# Compiles a target's C++ files as one, but for those with options of their own. That takes a third
# of the time, and in return no two of them may use one name in their unnamed namespaces.
# clang-tidy's analyser follows such a file's includes only if it bears this group's name.
function(viaduct_unify target)
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${VIADUCT_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# viaduct_optimise(LEVEL TARGET...)
function(viaduct_optimise level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
  endforeach()
endfunction()

# viaduct_part(FOLDER [WITH subfolder] [INTO target] [USES folder...] [LIBRARIES target...] [OPTIMISE level])
# Makes a folder a library, or adds it to one that several share, since each library costs a first
# build its headers once more. Refuses an include from any folder but those that it uses, directly
# or through them.
function(viaduct_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "WITH;INTO;OPTIMISE" "USES;LIBRARIES")
  if(NOT part_INTO)
    string(REPLACE / _ part_INTO ${folder})
  endif()
  list(TRANSFORM part_WITH PREPEND ${folder}/)
  set(allowed ${folder} ${part_WITH})
  foreach(own IN LISTS allowed)
    list(APPEND patterns ${own}/*.cpp ${own}/*.hpp ${own}/*.inc ${own}/*.f90)
  endforeach()
  foreach(used IN LISTS part_USES)
    list(APPEND allowed ${allowed_in_${used}})
    list(APPEND part_LIBRARIES ${library_of_${used}})
  endforeach()
  list(REMOVE_ITEM part_LIBRARIES ${part_INTO})
  set(allowed_in_${folder} ${allowed} PARENT_SCOPE)
  set(library_of_${folder} ${part_INTO} PARENT_SCOPE)

  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"[a-z_]+/")
    list(TRANSFORM includes REPLACE "^#include \"([a-z_/]+)/.*" "\\1")
    list(REMOVE_ITEM includes texts ${allowed})
    if(includes)
      message(SEND_ERROR "${source} includes from ${includes}, which ${folder} may not use")
    endif()
  endforeach()
  if(NOT TARGET ${part_INTO})
    add_library(${part_INTO} STATIC)
  endif()
  target_sources(${part_INTO} PRIVATE ${sources})
  target_link_libraries(${part_INTO} PUBLIC ${part_LIBRARIES})
  viaduct_unify(${part_INTO})
  if(part_OPTIMISE)
    viaduct_optimise(${part_OPTIMISE} ${part_INTO})
  endif()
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

# viaduct_texts(NAME FILE...) makes texts/NAME.hpp, a list of each file's bare name and its text.
function(viaduct_texts name)
  foreach(file IN LISTS ARGN)
    viaduct_embed(text ${file})
    cmake_path(GET file STEM stem)
    string(APPEND pairs "std::pair<const char*, const char*>{\"${stem}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/texts/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <array>
#include <utility>
namespace viaduct {
constexpr std::array @name@ = {@pairs@};
}
]])
endfunction()

# viaduct_text(NAME FILE...) makes texts/NAME.hpp, which has those files' text under that name.
function(viaduct_text name)
  viaduct_embed(text ${ARGN})
  string(LENGTH "${text}" size)
  file(CONFIGURE OUTPUT generated/texts/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace viaduct {
constexpr std::string_view @name@ = {R"embedded(@text@)embedded", @size@};
}
]])
endfunction()

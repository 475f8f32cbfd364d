include(GNUInstallDirs)

function(fabricast_strict target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings>
    $<$<BOOL:${FABRICAST_WERROR}>:-Werror>)
endfunction()

# One static library from every source under the current folder.
function(fabricast_layer target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  fabricast_strict(${target})
endfunction()

# Compiles text files into `const FcEmbeddedFile symbol[]`, ended by a row of NULLs, so that the
# program needs no data folder. A file's name loses its folder and extension.
function(fabricast_embed target symbol)
  set(code "#include \"base/embedded.h\"\n#include <stddef.h>\nconst FcEmbeddedFile ${symbol}[] = {\n")
  foreach(path IN LISTS ARGN)
    get_filename_component(name ${path} NAME_WE)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND code "{\"${name}\", \"${escaped}\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  file(CONFIGURE OUTPUT ${symbol}.c CONTENT "${code}{NULL, NULL}};\n" @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
endfunction()

# Makes and installs a page, such as fabricast.1, from its template and from `source`: a program,
# which is asked for its help, or a header. The target is man-PAGE.
function(fabricast_man_page page source component)
  get_filename_component(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../packaging ABSOLUTE)
  string(REGEX MATCH "[0-9]$" section ${page})
  add_custom_command(OUTPUT ${page}.gz
    COMMAND bash ${folder}/man.sh ${folder}/${page}.in ${PROJECT_VERSION} ${source} ${page}.gz
    DEPENDS ${folder}/man.sh ${folder}/${page}.in ${source} VERBATIM)
  add_custom_target(man-${page} ALL DEPENDS ${page}.gz)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page}.gz COMPONENT ${component}
          DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endfunction()

add_library(fc_agreement STATIC agreement.c)
fabricast_strict(fc_agreement)
target_link_libraries(fc_agreement PUBLIC fc_models PkgConfig::GSL)

add_library(fc_systems STATIC systems.c)
fabricast_strict(fc_systems)
target_link_libraries(fc_systems PUBLIC fc_calibrate)

function(fabricast_tool target)
  add_executable(${target} ${ARGN})
  fabricast_strict(${target})
  target_link_libraries(${target} PRIVATE fc_systems fc_agreement)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

fabricast_tool(fabricast-defaults fit_defaults.c)

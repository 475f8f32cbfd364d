# What measures Fabricast itself. `./run` has a word for each program.
add_library(fc_trials STATIC agreement.c large_chain.c large_log.c large_trace.c page.c runs.c
            speed_fit.c synthetic.c systems.c)
fabricast_strict(fc_trials)
target_link_libraries(fc_trials PUBLIC fc_experiments)

function(fabricast_tool target source library)
  add_executable(${target} ${source})
  fabricast_strict(${target})
  target_link_libraries(${target} PRIVATE ${library})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

fabricast_tool(fabricast-accuracy accuracy.c fc_trials)
fabricast_tool(fabricast-agreement compare_resolutions.c fc_trials)
fabricast_tool(fabricast-defaults fit_defaults.c fc_trials)
fabricast_tool(fabricast-plain-ring plain_ring.c PkgConfig::SIMGRID)
fabricast_tool(fabricast-training fit_training.c fc_trials)
fabricast_tool(fabricast-speed speed.c fc_trials)
add_dependencies(fabricast-speed fabricast fabricast-plain-ring)

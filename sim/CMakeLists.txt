fabricast_layer(fc_sim)
target_link_libraries(fc_sim PUBLIC fc_base PRIVATE PkgConfig::SIMGRID)

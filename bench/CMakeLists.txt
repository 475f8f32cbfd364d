add_library(fc_agreement STATIC agreement.c)
fabricast_strict(fc_agreement)
target_link_libraries(fc_agreement PUBLIC fc_models PkgConfig::GSL)

file(GLOB sources CONFIGURE_DEPENDS *.c readers/*.c)
add_library(fc_calibrate STATIC ${sources})
fabricast_strict(fc_calibrate)
target_link_libraries(fc_calibrate PUBLIC fc_models PkgConfig::GSL)

add_subdirectory(benchmark)

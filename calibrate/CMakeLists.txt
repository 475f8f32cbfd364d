file(GLOB sources CONFIGURE_DEPENDS *.c campaign/*.c readers/*.c)
file(GLOB_RECURSE diagnosis CONFIGURE_DEPENDS diagnosis/*.c)
add_library(fc_calibrate STATIC ${sources} ${diagnosis})
fabricast_strict(fc_calibrate)
target_link_libraries(fc_calibrate PUBLIC fc_models PkgConfig::GSL)
target_link_libraries(fc_calibrate PRIVATE ZLIB::ZLIB PUBLIC PkgConfig::SQLITE)
fabricast_embed(fc_calibrate FC_CAMPAIGN_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/campaign/runner.sh
                ${CMAKE_CURRENT_SOURCE_DIR}/campaign/pairs.sh)

add_subdirectory(benchmark)

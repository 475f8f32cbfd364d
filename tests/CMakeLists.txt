pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(fc_test_support STATIC ${support_sources})
target_link_libraries(fc_test_support PUBLIC fc_calibrate fc_agreement PkgConfig::CMOCKA)
target_compile_options(fc_test_support PUBLIC -Wall)
target_compile_definitions(fc_test_support PUBLIC
  FC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  FC_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared"
  FC_PROGRAM="$<TARGET_FILE:fabricast>")

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fc_test_support)
  add_dependencies(${name} fabricast)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

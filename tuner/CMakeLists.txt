# NCCL loads this into users' jobs, so it links nothing but the C library.
add_library(nccl-tuner-fabricast MODULE plugin.c table.c)
fabricast_strict(nccl-tuner-fabricast)
target_include_directories(nccl-tuner-fabricast PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(nccl-tuner-fabricast PROPERTIES C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# It is installed where ldconfig looks, and CMake gives a module no soname.
target_link_options(nccl-tuner-fabricast PRIVATE LINKER:-soname,libnccl-tuner-fabricast.so)

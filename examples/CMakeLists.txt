if(MUSTER_TESTS)
    find_package(Qt6 REQUIRED COMPONENTS Test)
endif()

add_subdirectory(four-in-a-row)

# The example's own CMakeLists.txt is that of any game. Here it is held to Muster's warnings too.
get_directory_property(targets DIRECTORY four-in-a-row BUILDSYSTEM_TARGETS)
foreach(target IN LISTS targets)
    muster_set_options(${target})
endforeach()

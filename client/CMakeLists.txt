add_subdirectory(sdk)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(bench)
endif()

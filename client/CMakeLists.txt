add_subdirectory(sdk)

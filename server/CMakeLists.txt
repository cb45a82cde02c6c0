foreach(layer rooms core cluster net runtime admin metrics tickets app sdk)
    add_subdirectory(${layer})
endforeach()

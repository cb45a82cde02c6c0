foreach(layer rooms core cluster net runtime admin metrics tickets app)
    add_subdirectory(${layer})
endforeach()

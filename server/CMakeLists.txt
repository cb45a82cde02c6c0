foreach(layer rooms core net runtime admin metrics tickets app)
    add_subdirectory(${layer})
endforeach()

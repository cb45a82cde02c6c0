foreach(layer rooms core net runtime app)
    add_subdirectory(${layer})
endforeach()

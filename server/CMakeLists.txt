foreach(layer rooms core cluster net rules operate app sdk)
    add_subdirectory(${layer})
endforeach()

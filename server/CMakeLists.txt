foreach(layer rooms core cluster net operate app sdk)
    add_subdirectory(${layer})
endforeach()

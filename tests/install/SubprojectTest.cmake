# Inside a game's build, Muster needs neither Qt Widgets nor Qt Test, and adds nothing to install or pack.
include(${CMAKE_CURRENT_LIST_DIR}/Game.cmake)

configure_game(host -DMUSTER_REPOSITORY=unused -DFETCHCONTENT_SOURCE_DIR_MUSTER=${SOURCE}
    -DCMAKE_DISABLE_FIND_PACKAGE_Qt6Widgets=ON -DCMAKE_DISABLE_FIND_PACKAGE_Qt6Test=ON)
run(${CMAKE_COMMAND} --install ${SCRATCH}/host --prefix ${SCRATCH}/prefix)

foreach(path prefix host/CPackConfig.cmake)
    if(EXISTS ${SCRATCH}/${path})
        message(FATAL_ERROR "Muster made ${SCRATCH}/${path}")
    endif()
endforeach()

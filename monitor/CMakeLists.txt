add_subdirectory(ctl)

if(NOT MUSTER_WIDGETS)
    return()
endif()

muster_library(muster_monitor
    SOURCES
        MonitorWindow.cpp
        Tables.cpp
        panels/CountsBar.cpp
        panels/RoomsPanel.cpp
        panels/ServerBar.cpp
    PUBLIC muster_widgets)

if(NOT MUSTER_WIDGETS)
    return()
endif()

muster_library(muster_monitor
    SOURCES
        MonitorWindow.cpp
        models/LiveTable.cpp
        models/Tables.cpp
        panels/CountsBar.cpp
        panels/RoomsPanel.cpp
        panels/ServerBar.cpp
        panels/TablePanel.cpp
    PUBLIC muster_widgets)

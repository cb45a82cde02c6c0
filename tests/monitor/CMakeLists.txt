if(UNIX)
    muster_suites(monitor ctl/CtlTest)
endif()
if(MUSTER_WIDGETS)
    muster_suites(monitor MonitorActionsTest MonitorFiguresTest MonitorRemoteTest MonitorViewTest MonitorWindowTest
        LINK muster_monitor)
endif()

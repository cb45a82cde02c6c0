if(MUSTER_WIDGETS)
    muster_test(MonitorViewTest muster_monitor)
endif()

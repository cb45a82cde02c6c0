if(MUSTER_WIDGETS)
    muster_test(MonitorViewTest muster_monitor)
    muster_test(MonitorWindowTest muster_monitor muster_test_support)
endif()

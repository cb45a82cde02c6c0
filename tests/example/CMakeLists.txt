muster_suites(example TutorialTest)
if(MUSTER_WIDGETS)
    muster_suites(example FourGameTest LINK four_rules four_window)
endif()

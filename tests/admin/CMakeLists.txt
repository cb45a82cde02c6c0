muster_test(AdminProtocolTest muster_remote_protocol)

if(UNIX)
    muster_library(muster_admin_test_support SOURCES Ctl.cpp PUBLIC muster_test_support muster_admin_server)
    add_dependencies(muster_admin_test_support muster-server muster-ctl)
    foreach(suite CtlTest AttachTest)
        muster_test(${suite} muster_admin_test_support)
    endforeach()
endif()

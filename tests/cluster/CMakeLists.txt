muster_test(ClusterTest muster_test_support)
if(UNIX AND MUSTER_HAS_NATS)
    muster_test(ClusterProgramTest muster_admin_test_support muster_client muster_metrics)
endif()

muster_test(ClientWindowTest muster_client_window muster_widgets muster_test_support)
target_include_directories(ClientWindowTest PRIVATE ../../monitor)

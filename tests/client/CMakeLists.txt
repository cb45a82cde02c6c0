muster_suites(client
    qt/ClientModelsTest qt/ClientProtocolTest qt/ClientTest qt/SdkTransportTest
    LINK muster_narration)
if(UNIX)
    muster_suites(client app/TerminalTest)
endif()
if(MUSTER_WIDGETS)
    muster_suites(client app/ClientWindowTest LINK muster_client_window muster_ui)
endif()
if(TARGET muster-bench)
    muster_suites(client bench/BenchChecksTest bench/BenchProgramTest LINK muster_bench)
endif()

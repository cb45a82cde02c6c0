muster_test(RoomLogicTest Muster::Server)
muster_test(LogicOnTheWireTest muster_test_support)
muster_test(EmbeddingTest Muster::Client Muster::Server muster_test_support)
add_dependencies(EmbeddingTest muster-ctl)

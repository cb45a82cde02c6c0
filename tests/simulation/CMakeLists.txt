muster_library(muster_simulation
    SOURCES Broker.cpp Fleet.cpp Invariants.cpp Ledger.cpp Network.cpp Node.cpp Player.cpp Simulation.cpp Witnesses.cpp World.cpp
    PUBLIC muster_cluster muster_narration Qt6::Network)

muster_test(SimulationTest muster_simulation)

muster_library(muster_simulation
    SOURCES Invariants.cpp Ledger.cpp Network.cpp Node.cpp Player.cpp Simulation.cpp World.cpp
    PUBLIC muster_core muster_narration Qt6::Network)

muster_test(SimulationTest muster_simulation)

muster_library(muster_client_terminal
    SOURCES Commands.cpp InputLines.cpp Listings.cpp Terminal.cpp
    PUBLIC muster_cli muster_narration)

muster_library(muster_client_terminal
    SOURCES SlashCommands.cpp InputLines.cpp Listings.cpp Terminal.cpp
    PUBLIC muster_platform muster_narration)

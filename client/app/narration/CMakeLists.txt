muster_library(muster_narration
    SOURCES Narrator.cpp
    PUBLIC muster_client)

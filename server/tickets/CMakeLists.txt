muster_library(muster_tickets SOURCES TicketRules.cpp PUBLIC muster_core muster_jwt)

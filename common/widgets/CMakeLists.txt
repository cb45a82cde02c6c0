muster_library(muster_widgets
    SOURCES Banner.cpp EventLog.cpp Format.cpp Label.cpp Layout.cpp PlainText.cpp TableView.cpp Theme.cpp
    PUBLIC muster_common Qt6::Widgets)

muster_library(muster_ui
    SOURCES
        Banner.cpp
        EventLog.cpp
        Field.cpp
        Format.cpp
        Label.cpp
        Layout.cpp
        LiveTable.cpp
        PlainText.cpp
        TablePanel.cpp
        TableView.cpp
        Theme.cpp
    PUBLIC muster_common Qt6::Widgets)

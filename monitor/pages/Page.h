#pragma once

#include "admin/Update.h"

#include <QWidget>

namespace muster::ui {
class LiveTable;
}

namespace muster::monitor {

/// One tab of the monitor. Its focus proxy is where Ctrl+F goes.
class Page : public QWidget
{
public:
    virtual void apply(const admin::Update &update) = 0;

    /// The server is away; the next update holds everything again.
    virtual void detach() = 0;

    /// What an export writes.
    virtual const ui::LiveTable &table() const = 0;

    /// Whether its tab is shown, for the server last seen.
    virtual bool isRelevant() const { return true; }
};

} // namespace muster::monitor

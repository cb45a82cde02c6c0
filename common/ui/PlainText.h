#pragma once

#include <QString>

#include <functional>

class QWidget;

// Qt looks for markup in most of the strings it shows. Users' text goes through these, or into a Label.

namespace muster::ui {

/// For a tooltip, where Qt would otherwise guess whether `text` is HTML.
QString plainToolTip(const QString &text);

/// For a window title, where `[*]` would vanish.
QString plainTitle(QString text);

/// Asks before something that cannot be undone. Returns at once, and calls `proceed` if the user agrees.
void confirm(QWidget *parent, const QString &question, const QString &consequence, const QString &verb,
             const std::function<void()> &proceed);

} // namespace muster::ui

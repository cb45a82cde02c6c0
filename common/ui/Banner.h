#pragma once

#include "ui/Theme.h"

#include <QWidget>

namespace muster::ui {

class Label;

/// A tinted strip for a message that stays while it holds. Hidden until there is one.
/// Widgets added to its layout appear after the text.
class Banner : public QWidget
{
    Q_OBJECT

public:
    explicit Banner(const QString &objectName);

    /// An empty `text` hides the banner.
    void showMessage(Tone tone, const QString &text);
    void dismiss() { showMessage(m_tone, {}); }
    QString text() const;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Label *m_label;
    Tone m_tone = Tone::Normal;
};

} // namespace muster::ui

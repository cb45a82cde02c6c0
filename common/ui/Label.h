#pragma once

#include "ui/Theme.h"

#include <QLabel>

namespace muster::ui {

/// Text shown as it is, in a tone. Unless it wraps, it shortens itself rather than widen its window.
class Label : public QLabel
{
    Q_OBJECT

public:
    explicit Label(const QString &text = {}, Tone tone = Tone::Normal);

    void setTone(Tone tone);
    /// Makes the text bold, and `scale` times as large.
    void emphasise(qreal scale = 1);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    bool isCut() const;

    Tone m_tone;
};

} // namespace muster::ui

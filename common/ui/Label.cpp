#include "ui/Label.h"

#include "ui/PlainText.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace muster::ui {

Label::Label(const QString &text, Tone tone) : m_tone(tone)
{
    setTextFormat(Qt::PlainText);
    setText(text);
}

void Label::setTone(Tone tone)
{
    if (std::exchange(m_tone, tone) != tone)
        update();
}

void Label::emphasise(qreal scale)
{
    QFont emphasised = font();
    emphasised.setBold(true);
    emphasised.setPointSizeF(fontInfo().pointSizeF() * scale);
    setFont(emphasised);
}

QSize Label::minimumSizeHint() const
{
    return QLabel::minimumSizeHint().boundedTo({6 * fontMetrics().averageCharWidth(), QWIDGETSIZE_MAX});
}

bool Label::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || !isCut())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent *>(event)->globalPos(), plainToolTip(text()), this);
    return true;
}

void Label::paintEvent(QPaintEvent *)
{
    const QString shown = isCut() ? fontMetrics().elidedText(text(), Qt::ElideRight, width()) : text();
    QPainter painter(this);
    painter.setPen(colorOf(m_tone, palette()));
    painter.drawText(contentsRect(), int(alignment()) | (wordWrap() ? Qt::TextWordWrap : 0), shown);
}

bool Label::isCut() const
{
    return !wordWrap() && sizeHint().width() > width();
}

} // namespace muster::ui

#include "ui/Banner.h"

#include "ui/Label.h"

#include <QHBoxLayout>
#include <QPainter>

namespace muster::ui {

Banner::Banner(const QString &objectName) : m_label(new Label)
{
    setObjectName(objectName);
    m_label->setWordWrap(true);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(10, 6, 6, 6);
    row->addWidget(m_label, 1);
    hide();
}

void Banner::showMessage(Tone tone, const QString &text)
{
    m_tone = tone;
    m_label->setText(text);
    setVisible(!text.isEmpty());
    update();
}

QString Banner::text() const
{
    return m_label->text();
}

void Banner::paintEvent(QPaintEvent *)
{
    const QColor base = palette().color(QPalette::Base);
    const QColor tint = colorOf(m_tone, palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(blend(base, tint, 0.55F));
    painter.setBrush(blend(base, tint, 0.14F));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
}

} // namespace muster::ui

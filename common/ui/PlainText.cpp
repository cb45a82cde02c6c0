#include "ui/PlainText.h"

#include <QMessageBox>
#include <QPushButton>

namespace muster::ui {

using namespace Qt::StringLiterals;

QString plainToolTip(const QString &text)
{
    return text.isEmpty() ? text : u"<p style='white-space:pre-wrap'>%1</p>"_s.arg(text.toHtmlEscaped());
}

QString plainTitle(QString text)
{
    return text.replace("[*]"_L1, "[*][*]"_L1);
}

void confirm(QWidget *parent, const QString &question, const QString &consequence, const QString &verb,
             const std::function<void()> &proceed)
{
    // Not setInformativeText(): older versions of Qt guess its format whatever textFormat says.
    auto *box = new QMessageBox(QMessageBox::Question, u"Muster"_s, {}, QMessageBox::Cancel, parent);
    box->setTextFormat(Qt::PlainText);
    box->setText(question + u"\n\n"_s + consequence);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(box->addButton(verb, QMessageBox::AcceptRole), &QPushButton::clicked, parent, proceed);
    box->setDefaultButton(QMessageBox::Cancel);
    box->open();
}

} // namespace muster::ui

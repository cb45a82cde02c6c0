#include "SampleConfig.h"

#include <QRegularExpression>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

QString comment(QString text)
{
    static const QRegularExpression lineful(u"(.{1,78})(?: |$)"_s);
    return text.replace(lineful, u"# \\1\n"_s);
}

QString sampleValue(const Binding &binding)
{
    QString value = binding.defaultText.isEmpty() ? binding.valueName : binding.defaultText;
    switch (binding.shape) {
    case Binding::Shape::Flag:
        return u"false"_s;
    case Binding::Shape::Number:
        return value;
    case Binding::Shape::List:
        return u"[\"%1\"]"_s.arg(value);
    case Binding::Shape::Text:
    case Binding::Shape::Path:
        break;
    }
    return u"\"%1\""_s.arg(value);
}

} // namespace

QString sampleConfig(const QList<Setting> &settings)
{
    QString text =
        comment(u"Settings for muster-server --config FILE. Each key is also an option, and options "
                "win. Paths are relative to this file. The values shown are the defaults; a word in "
                "capitals stands for a value that you supply."_s);
    for (const Setting &setting : settings)
        text += u"\n%1#%2 = %3\n"_s.arg(comment(setting.help), setting.name, sampleValue(setting.value));
    return text.trimmed();
}

} // namespace muster

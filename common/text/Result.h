#pragma once

#include <QString>

#include <optional>

namespace muster {

/// A sentence for people that names a cause.
struct Failure {
    QString text;
};

/// A value, or the reason there is none.
template <typename T>
class [[nodiscard]] Result
{
public:
    Result(T value) : m_value(std::move(value)) {}
    Result(Failure failure) : m_problem(std::move(failure.text)) {}

    explicit operator bool() const { return m_value.has_value(); }
    const T &operator*() const { return *m_value; }
    T &operator*() { return *m_value; }
    const T *operator->() const { return &*m_value; }
    const QString &problem() const { return m_problem; }

private:
    std::optional<T> m_value;
    QString m_problem;
};

} // namespace muster

/* NVTX's C++ interface, on the C one. CUB uses it too. */
#ifndef HEDDLE_NVTX3_HPP
#define HEDDLE_NVTX3_HPP

#include "nvToolsExt.h"

#include <memory>
#include <string>

#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0
#define NVTX3_CPP_DEFINITIONS_V1_0

namespace nvtx3
{
inline namespace v1
{

/* A type with a static member `name` stands for a domain. */
class domain
{
  public:
    struct global {
    };
    domain(const domain &) = delete;
    domain &operator=(const domain &) = delete;
    template <class D = global> static const domain &get() noexcept
    {
        static const domain one(create(static_cast<D *>(nullptr)));
        return one;
    }
    operator nvtxDomainHandle_t() const noexcept
    {
        return handle;
    }

  private:
    explicit domain(nvtxDomainHandle_t made) : handle(made)
    {
    }
    static nvtxDomainHandle_t create(global *)
    {
        return nullptr;
    }
    static nvtxDomainHandle_t create(const char *name)
    {
        return nvtxDomainCreateA(name);
    }
    static nvtxDomainHandle_t create(const wchar_t *name)
    {
        return nvtxDomainCreateW(name);
    }
    template <class D> static nvtxDomainHandle_t create(D *)
    {
        return create(D::name);
    }
    nvtxDomainHandle_t handle;
};

struct rgb {
    using component_type = uint8_t;
    constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b)
    {
    }
    uint8_t red, green, blue;
};

struct argb : rgb {
    constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a)
    {
    }
    uint8_t alpha;
};

class color
{
  public:
    using value_type = uint32_t;
    constexpr explicit color(uint32_t bits) noexcept : value(bits)
    {
    }
    constexpr color(argb c) noexcept
        : value(uint32_t{c.alpha} << 24 | uint32_t{c.red} << 16 | uint32_t{c.green} << 8 | c.blue)
    {
    }
    constexpr color(rgb c) noexcept : color(argb(0xff, c.red, c.green, c.blue))
    {
    }
    constexpr uint32_t get_value() const noexcept
    {
        return value;
    }
    constexpr nvtxColorType_t get_type() const noexcept
    {
        return NVTX_COLOR_ARGB;
    }

  private:
    uint32_t value;
};

class category
{
  public:
    using id_type = uint32_t;
    constexpr explicit category(uint32_t number) noexcept : id(number)
    {
    }
    constexpr uint32_t get_id() const noexcept
    {
        return id;
    }

  private:
    uint32_t id;
};

template <class D = domain::global> class named_category_in : public category
{
  public:
    named_category_in(uint32_t number, const char *name) noexcept : category(number)
    {
        nvtxDomainNameCategoryA(domain::get<D>(), number, name);
    }
    named_category_in(uint32_t number, const wchar_t *name) noexcept : category(number)
    {
        nvtxDomainNameCategoryW(domain::get<D>(), number, name);
    }
    template <class C> static const named_category_in &get() noexcept
    {
        static const named_category_in one(C::id, C::name);
        return one;
    }
};
using named_category = named_category_in<>;

template <class D = domain::global> class registered_string_in
{
  public:
    explicit registered_string_in(const char *text) noexcept
        : handle(nvtxDomainRegisterStringA(domain::get<D>(), text))
    {
    }
    explicit registered_string_in(const wchar_t *text) noexcept
        : handle(nvtxDomainRegisterStringW(domain::get<D>(), text))
    {
    }
    template <class C>
    explicit registered_string_in(const std::basic_string<C> &text) noexcept
        : registered_string_in(text.c_str())
    {
    }
    template <class M> static const registered_string_in &get() noexcept
    {
        static const registered_string_in one(M::message);
        return one;
    }
    nvtxStringHandle_t get_handle() const noexcept
    {
        return handle;
    }

  private:
    nvtxStringHandle_t handle;
};
using registered_string = registered_string_in<>;

/* It borrows the text. */
class message
{
  public:
    message(const char *text) noexcept : type(NVTX_MESSAGE_TYPE_ASCII)
    {
        value.ascii = text;
    }
    message(const wchar_t *text) noexcept : type(NVTX_MESSAGE_TYPE_UNICODE)
    {
        value.unicode = text;
    }
    template <class C> message(const std::basic_string<C> &text) noexcept : message(text.c_str())
    {
    }
    template <class D>
    message(const registered_string_in<D> &text) noexcept : type(NVTX_MESSAGE_TYPE_REGISTERED)
    {
        value.registered = text.get_handle();
    }
    nvtxMessageValue_t get_value() const noexcept
    {
        return value;
    }
    nvtxMessageType_t get_type() const noexcept
    {
        return type;
    }

  private:
    nvtxMessageType_t type;
    nvtxMessageValue_t value;
};

class payload
{
  public:
    using value_type = nvtxEventAttributes_t::payload_t;
#define __HEDDLE_PAYLOAD(T, kind, field)                                 \
    explicit payload(T number) noexcept : type(NVTX_PAYLOAD_TYPE_##kind) \
    {                                                                    \
        value.field = number;                                            \
    }
    __HEDDLE_PAYLOAD(int64_t, INT64, llValue)
    __HEDDLE_PAYLOAD(int32_t, INT32, iValue)
    __HEDDLE_PAYLOAD(uint64_t, UNSIGNED_INT64, ullValue)
    __HEDDLE_PAYLOAD(uint32_t, UNSIGNED_INT32, uiValue)
    __HEDDLE_PAYLOAD(float, FLOAT, fValue)
    __HEDDLE_PAYLOAD(double, DOUBLE, dValue)
#undef __HEDDLE_PAYLOAD
    value_type get_value() const noexcept
    {
        return value;
    }
    nvtxPayloadType_t get_type() const noexcept
    {
        return type;
    }

  private:
    nvtxPayloadType_t type;
    value_type value{};
};

/* Takes a message, a colour, a category and a payload in any order. The first of a kind counts. */
class event_attributes
{
  public:
    using value_type = nvtxEventAttributes_t;
    event_attributes() noexcept
    {
        event.version = NVTX_VERSION;
        event.size = sizeof event;
    }
    template <class First, class... Rest>
    explicit event_attributes(const First &first, const Rest &...rest) noexcept
        : event_attributes(rest...)
    {
        set(first);
    }
    const nvtxEventAttributes_t *get() const noexcept
    {
        return &event;
    }

  private:
    void set(const category &part)
    {
        event.category = part.get_id();
    }
    void set(const color &part)
    {
        event.color = part.get_value(), event.colorType = part.get_type();
    }
    void set(const payload &part)
    {
        event.payload = part.get_value(), event.payloadType = part.get_type();
    }
    void set(const message &part)
    {
        event.message = part.get_value(), event.messageType = part.get_type();
    }
    nvtxEventAttributes_t event{};
};

template <class D = domain::global> class scoped_range_in
{
  public:
    template <class... Parts> explicit scoped_range_in(const Parts &...parts) noexcept
    {
        nvtxDomainRangePushEx(domain::get<D>(), event_attributes(parts...).get());
    }
    scoped_range_in(const scoped_range_in &) = delete;
    scoped_range_in &operator=(const scoped_range_in &) = delete;
    ~scoped_range_in()
    {
        nvtxDomainRangePop(domain::get<D>());
    }
};
using scoped_range = scoped_range_in<>;

class range_handle
{
  public:
    using value_type = nvtxRangeId_t;
    constexpr range_handle(std::nullptr_t = nullptr) noexcept : id(0)
    {
    }
    constexpr explicit range_handle(nvtxRangeId_t number) noexcept : id(number)
    {
    }
    constexpr explicit operator bool() const noexcept
    {
        return id != 0;
    }
    constexpr nvtxRangeId_t get_value() const noexcept
    {
        return id;
    }
    friend constexpr bool operator==(range_handle a, range_handle b)
    {
        return a.id == b.id;
    }
    friend constexpr bool operator!=(range_handle a, range_handle b)
    {
        return a.id != b.id;
    }

  private:
    nvtxRangeId_t id;
};

template <class D = domain::global, class... Parts>
range_handle start_range_in(const Parts &...parts) noexcept
{
    return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(parts...).get()));
}

template <class D = domain::global> void end_range_in(range_handle range) noexcept
{
    nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}

template <class D = domain::global, class... Parts> void mark_in(const Parts &...parts) noexcept
{
    nvtxDomainMarkEx(domain::get<D>(), event_attributes(parts...).get());
}

template <class... Parts> range_handle start_range(const Parts &...parts) noexcept
{
    return start_range_in<>(parts...);
}

inline void end_range(range_handle range) noexcept
{
    end_range_in<>(range);
}

template <class... Parts> void mark(const Parts &...parts) noexcept
{
    mark_in<>(parts...);
}

/* A range that may be moved, also to another thread. */
template <class D = domain::global> class unique_range_in
{
  public:
    template <class... Parts>
    explicit unique_range_in(const Parts &...parts) noexcept : range(start_range_in<D>(parts...))
    {
    }

  private:
    struct End {
        using pointer = range_handle;
        void operator()(range_handle open) const noexcept
        {
            end_range_in<D>(open);
        }
    };
    std::unique_ptr<range_handle, End> range;
};
using unique_range = unique_range_in<>;

template <class D> class __range_if
{
  public:
    __range_if(bool wanted, const char *name) noexcept : is_open(wanted)
    {
        if (is_open)
            nvtxDomainRangePushEx(domain::get<D>(), event_attributes(name).get());
    }
    __range_if(const __range_if &) = delete;
    ~__range_if()
    {
        if (is_open)
            nvtxDomainRangePop(domain::get<D>());
    }

  private:
    bool is_open;
};

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IF_IN(D, C) \
    const ::nvtx3::__range_if<D> __nvtx3_range(static_cast<bool>(C), __func__);
#define NVTX3_FUNC_RANGE_IN(D) NVTX3_FUNC_RANGE_IF_IN(D, true)
#define NVTX3_FUNC_RANGE_IF(C) NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, C)
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IF(true)

#endif

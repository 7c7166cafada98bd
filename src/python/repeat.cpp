// The call of a loop that looks like the last one of its name. Most are skipped, or are of a number, and the
// interpreter would take several times as long over those as the work itself does.
#include "python/owners.hpp"
#include "show/protocol.hpp"

namespace warpglass::python {
namespace {

// These three mirror python/warpglass/_call.py. The other results are those of warpglass_show().
enum Result { looks_different = 10, is_to_be_copied };
// The items of the tuple that describes the last call. `parts` starts a type, a shape and a dtype for each of three.
enum Item { name, kind, parameters, options, reading, element_type, current_stream, parts };
enum class Reading { array, other_number, python_number, cuda_tensor_number };

struct Attributes {
    PyObject *shape = PyUnicode_InternFromString("shape"), *dtype = PyUnicode_InternFromString("dtype"),
             *storage = PyUnicode_InternFromString("untyped_storage"),
             *address = PyUnicode_InternFromString("data_ptr"), *bytes = PyUnicode_InternFromString("nbytes"),
             *device = PyUnicode_InternFromString("get_device"), *is_negated = PyUnicode_InternFromString("is_neg");
};

const Attributes* attributes = nullptr;

// These give null or -1 once anything has raised.
Reference call_method(PyObject* object, PyObject* method) {
    return Reference(PyErr_Occurred() != nullptr ? nullptr : PyObject_VectorcallMethod(method, &object, 1, nullptr));
}

long long integer_in(const Reference& object) {
    return object ? PyLong_AsLongLong(object.get()) : -1;
}

class LastCall {
public:
    explicit LastCall(PyObject* tuple) : tuple_(tuple) {}

    PyObject* operator[](int item) const { return PyTuple_GetItem(tuple_, item); }

    bool looks_like(int part, PyObject* array) const {
        const int first = parts + 3 * part;
        if (Reference(PyObject_Type(array)).get() != (*this)[first]) return false;
        // None, a float and an int have only their type, which then stands in all three places.
        if ((*this)[first + 1] == (*this)[first]) return true;
        return are_equal(Reference(PyObject_GetAttr(array, attributes->shape)).get(), (*this)[first + 1]) &&
               are_equal(Reference(PyObject_GetAttr(array, attributes->dtype)).get(), (*this)[first + 2]);
    }

    int show(const warpglass_array& number, double start) const {
        warpglass_options given;
        std::memcpy(&given, PyBytes_AsString((*this)[options]), offsetof(warpglass_options, call_time));
        given.call_time = start;
        return warpglass_show(PyBytes_AsString((*this)[name]), &number, &given);
    }

private:
    PyObject* tuple_;
};

int show_python_number(const LastCall& last, PyObject* number, double start) {
    const double value = PyFloat_AsDouble(number);
    if (PyErr_Occurred() != nullptr) return is_to_be_copied;
    return last.show({&value, WARPGLASS_FLOAT64, 0, nullptr, nullptr, nullptr, WARPGLASS_HOST_MEMORY}, start);
}

// Anything unusual is left to describe_tensor(), such as storage that is freed, wrapped, or too large to hold for long.
int show_tensor_number(const LastCall& last, PyObject* tensor, double start) {
    constexpr long long most_storage_bytes = 64 << 10;
    // Letting go some at a time spares most calls the questions to the driver.
    constexpr std::size_t owners_in_a_batch = 32;
    Reference storage = call_method(tensor, attributes->storage);
    const Reference device = call_method(tensor, attributes->device);
    const long long address = integer_in(call_method(tensor, attributes->address)),
                    first = integer_in(call_method(storage.get(), attributes->address)),
                    bytes = integer_in(call_method(storage.get(), attributes->bytes));
    if (integer_in(call_method(tensor, attributes->is_negated)) != 0 || integer_in(device) < 0 ||
        address - first >= bytes || bytes > most_storage_bytes)
        return is_to_be_copied;
    const long long stream =
        integer_in(Reference(PyObject_CallFunctionObjArgs(last[current_stream], device.get(), nullptr)));
    if (PyErr_Occurred() != nullptr) return is_to_be_copied;

    thread_local std::size_t calls = 0;
    if (++calls % owners_in_a_batch == 0) release_finished();
    const int status =
        last.show({reinterpret_cast<void*>(address), static_cast<int>(PyLong_AsLongLong(last[element_type])), 0,
                   nullptr, nullptr, reinterpret_cast<void*>(stream), WARPGLASS_CUDA_MEMORY},
                  start);
    if (status == WARPGLASS_OK) hold(std::move(storage));
    return status;
}

// The arguments: the last call; the array, its values and its faces; the kind; the marshalled parameters; whether the
// call has `always`; and whether it has a stream.
int repeat(PyObject* const* given) {
    const double start = protocol::now();
    const LastCall last(given[0]);
    PyObject* const array = given[1];
    if (!last.looks_like(0, array) || !last.looks_like(1, given[2]) || !last.looks_like(2, given[3]) ||
        !are_equal(given[4], last[kind]) || !are_equal(given[5], last[parameters]))
        return looks_different;
    switch (static_cast<Reading>(PyLong_AsLongLong(last[reading]))) {
        case Reading::python_number: return show_python_number(last, array, start);
        case Reading::cuda_tensor_number:
            return PyObject_IsTrue(given[7]) != 0 ? is_to_be_copied : show_tensor_number(last, array, start);
        case Reading::other_number: return is_to_be_copied;
        case Reading::array: break;
    }
    const bool is_wanted =
        PyObject_IsTrue(given[6]) != 0 || warpglass_wants(PyBytes_AsString(last[name])) == WARPGLASS_OK;
    return is_wanted ? int{is_to_be_copied} : int{WARPGLASS_SKIPPED};
}

PyObject* call_repeat(PyObject* /*self*/, PyObject* const* given, std::ptrdiff_t /*count*/) {
    const int result = repeat(given);
    // The general way meets the same error and names its cause, but it would not meet a Ctrl+C again.
    if (PyErr_Occurred() != nullptr && PyErr_ExceptionMatches(PyExc_Exception) == 0) return nullptr;
    PyErr_Clear();
    return PyLong_FromLong(result);
}

}  // namespace
}  // namespace warpglass::python

// Returns repeat() as a built-in function, which is called in a fraction of the time that ctypes takes.
extern "C" WARPGLASS_SHOW_API PyObject* warpglass_python_repeat() {
    using namespace warpglass::python;
    static const Attributes interned;
    attributes = &interned;
    static PyMethodDef definition{"repeat", call_repeat};
    return PyCFunction_NewEx(&definition, nullptr, nullptr);
}

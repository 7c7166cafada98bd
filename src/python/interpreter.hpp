// The few calls of CPython that the binding makes. They are the same in every version from 3.10, and the interpreter
// supplies them as it loads the library, so the build needs no Python.
#pragma once

#include <cstddef>
#include <memory>

struct PyObject;

// NOLINTBEGIN(readability-identifier-naming)
struct PyMethodDef {
    const char* name;
    PyObject* (*function)(PyObject* self, PyObject* const* arguments, std::ptrdiff_t count);
    int flags = 0x80;  // METH_FASTCALL
    const char* documentation = nullptr;
};

extern "C" {
void Py_IncRef(PyObject* object);
void Py_DecRef(PyObject* object);
PyObject* PyErr_Occurred();
extern PyObject* PyExc_Exception;
int PyErr_ExceptionMatches(PyObject* type);
void PyErr_Clear();
PyObject* PyCFunction_NewEx(PyMethodDef* definition, PyObject* self, PyObject* module);
PyObject* PyObject_Type(PyObject* object);
PyObject* PyObject_GetAttr(PyObject* object, PyObject* name);
PyObject* PyObject_CallFunctionObjArgs(PyObject* function, ...);
PyObject* PyObject_VectorcallMethod(PyObject* name, PyObject* const* arguments, std::size_t count, PyObject* keywords);
int PyObject_IsTrue(PyObject* object);
int PyObject_RichCompareBool(PyObject* first, PyObject* second, int comparison);
PyObject* PyTuple_GetItem(PyObject* tuple, std::ptrdiff_t index);
PyObject* PyUnicode_InternFromString(const char* text);
char* PyBytes_AsString(PyObject* bytes);
double PyFloat_AsDouble(PyObject* number);
long long PyLong_AsLongLong(PyObject* number);
PyObject* PyLong_FromLong(long number);
}
// NOLINTEND(readability-identifier-naming)

namespace warpglass::python {

struct Release {
    void operator()(PyObject* object) const { Py_DecRef(object); }
};

// An owned reference. It is null after a call that has raised.
using Reference = std::unique_ptr<PyObject, Release>;

inline bool are_equal(PyObject* first, PyObject* second) {
    constexpr int equal = 2;  // Py_EQ
    return first != nullptr && PyObject_RichCompareBool(first, second, equal) == 1;
}

}  // namespace warpglass::python

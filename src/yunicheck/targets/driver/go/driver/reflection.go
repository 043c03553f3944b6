package driver

import (
	"fmt"
	"reflect"
	"unsafe"
)

type pointer = unsafe.Pointer

// missingFields names what the driver needs and this core lacks. Python refuses to run with any.
var missingFields []string

// field reads an unexported field through an offset found once. It takes no lock, so a snapshot works
// while the core holds one.
type field[T any] struct {
	offset uintptr
	exists bool
	// actual is the field's own type, which may be one that only the core can name.
	actual reflect.Type
}

// of gives the zero value for an optional field that this core lacks.
func (f *field[T]) of(object pointer) (value T) {
	if f.exists {
		value = *(*T)(unsafe.Add(object, f.offset))
	}
	return value
}

// target is the struct that the field points to, directly or as the values of a map.
func (f *field[T]) target() reflect.Type {
	inner := f.actual
	for inner != nil && inner.Kind() != reflect.Struct {
		inner = inner.Elem()
	}
	return inner
}

func required[T any](owner reflect.Type, name string) field[T] {
	found := optional[T](owner, name)
	if found.actual == nil && owner != nil {
		missingFields = append(missingFields, fmt.Sprintf("%s has no field %s", owner, name))
	}
	return found
}

func optional[T any](owner reflect.Type, name string) field[T] {
	if owner == nil {
		return field[T]{}
	}
	found, exists := owner.FieldByName(name)
	if !exists {
		return field[T]{}
	}
	wanted := reflect.TypeFor[T]()
	if len(found.Index) > 1 || !sameLayout(found.Type, wanted) {
		missingFields = append(missingFields, fmt.Sprintf("%s.%s is a %s, where a %s was expected", owner, name, found.Type, wanted))
		return field[T]{}
	}
	return field[T]{offset: found.Offset, exists: true, actual: found.Type}
}

// sameLayout lets a bare pointer stand for a pointer to any struct.
func sameLayout(actual, wanted reflect.Type) bool {
	switch wanted.Kind() {
	case reflect.UnsafePointer:
		return actual.Kind() == reflect.Pointer && actual.Elem().Kind() == reflect.Struct
	case reflect.Map:
		return actual.Kind() == reflect.Map && actual.Key() == wanted.Key() && sameLayout(actual.Elem(), wanted.Elem())
	case reflect.Slice:
		return actual.Kind() == reflect.Slice && sameLayout(actual.Elem(), wanted.Elem())
	default:
		return actual == wanted
	}
}

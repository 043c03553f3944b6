package driver

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

type pointer = unsafe.Pointer

// field reads an unexported field through an offset found once. It takes no lock, so a snapshot works
// while the core holds one.
type field[T any] struct {
	offset         uintptr
	exists, direct bool
	// read is the slower way, for a field of another type or a value that the checkout supplies.
	read func(pointer) T
	// actual is the field's own type, which may be one that only the core can name.
	actual reflect.Type
}

// of gives the zero value for an optional field that this core lacks.
func (f *field[T]) of(object pointer) (value T) {
	if f.direct {
		return *(*T)(unsafe.Add(object, f.offset))
	}
	if f.exists {
		return f.read(object)
	}
	return value
}

// at is for changing the field. It is nil if this core lacks the field or the object.
func (f *field[T]) at(object pointer) *T {
	if !f.direct || object == nil {
		return nil
	}
	return (*T)(unsafe.Add(object, f.offset))
}

// target is the struct that the field points to, directly or as the values of a map.
func (f *field[T]) target() reflect.Type {
	inner := f.actual
	for inner != nil && inner.Kind() != reflect.Struct {
		inner = inner.Elem()
	}
	if inner != nil && inner.PkgPath() == "sync/atomic" {
		load, _ := reflect.PointerTo(inner).MethodByName("Load")
		return load.Type.Out(0).Elem()
	}
	return inner
}

func required[T any](owner reflect.Type, name string) field[T] { return find[T](owner, name, true) }

func optional[T any](owner reflect.Type, name string) field[T] { return find[T](owner, name, false) }

// eitherName is for a field that was renamed between two releases.
func eitherName[T any](owner reflect.Type, earlier, later string) string {
	if optional[T](owner, earlier).exists {
		return earlier
	}
	return later
}

func find[T any](owner reflect.Type, name string, needed bool) field[T] {
	if owner == nil {
		return field[T]{}
	}
	look := &lookup{key: fmt.Sprintf("%s.%s", owner, name), owner: owner, name: name, wanted: reflect.TypeFor[T]()}
	// A field that is looked for twice is told of once.
	lookups = append(slices.DeleteFunc(lookups, func(other *lookup) bool { return other.key == look.key }), look)
	if other, isRenamed := renamed[look.key]; isRenamed {
		look.name, needed = other, true
	}
	if method, supplied := reflect.PointerTo(owner).MethodByName(look.method()); supplied {
		if method.Type.NumIn() != 1 || method.Type.NumOut() != 1 {
			look.problem = fmt.Sprintf("%s.%s must take nothing, and give one value", owner, method.Name)
			return field[T]{}
		}
		return converted[T](look, method.Name, method.Type.Out(0), func(object pointer) reflect.Value {
			return method.Func.Call([]reflect.Value{reflect.NewAt(owner, object)})[0]
		})
	}
	found, exists := owner.FieldByName(look.name)
	offset, inPlace := offsetOf(owner, found.Index)
	switch {
	case exists && inPlace && sameLayout(found.Type, look.wanted):
		look.found = true
		return field[T]{offset: offset, direct: true, exists: true, actual: found.Type}
	case exists && inPlace:
		return converted[T](look, look.name, found.Type, func(object pointer) reflect.Value {
			return reflect.NewAt(found.Type, unsafe.Add(object, offset)).Elem()
		})
	case exists || needed:
		look.problem = fmt.Sprintf("%s has no field %s", owner, look.name)
	}
	return field[T]{}
}

// offsetOf follows embedded structs, and fails at an embedded pointer.
func offsetOf(owner reflect.Type, index []int) (offset uintptr, inPlace bool) {
	for _, at := range index {
		if owner.Kind() != reflect.Struct {
			return 0, false
		}
		offset, owner = offset+owner.Field(at).Offset, owner.Field(at).Type
	}
	return offset, true
}

func converted[T any](look *lookup, name string, actual reflect.Type, read func(pointer) reflect.Value) field[T] {
	if !converts(actual, look.wanted) {
		look.problem, look.retyped = fmt.Sprintf("%s.%s is a %s, which cannot be read as a %s", look.owner, name, actual, look.wantedInGo()), true
		return field[T]{}
	}
	look.found = true
	return field[T]{exists: true, actual: actual, read: func(object pointer) T { return convert(read(object), look.wanted).Interface().(T) }}
}

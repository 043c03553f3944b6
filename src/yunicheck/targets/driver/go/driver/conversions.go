package driver

import "reflect"

// names is a set. The core may keep one in any map or slice of names.
type names map[string]bool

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

func converts(actual, wanted reflect.Type) bool {
	return convert(reflect.Zero(actual), wanted).IsValid()
}

// convert gives no value unless the one type can only mean the other. A time has a unit, so no number converts to one.
func convert(value reflect.Value, wanted reflect.Type) reflect.Value {
	actual, plain := value.Type(), wanted.PkgPath() == ""
	isMap := actual.Kind() == reflect.Map
	holdsNames := isMap && actual.Key().Kind() == reflect.String || actual.Kind() == reflect.Slice && actual.Elem().Kind() == reflect.String
	switch {
	case sameLayout(actual, wanted):
		return reflect.NewAt(wanted, addressable(value).UnsafePointer()).Elem()
	case plain && isInteger(wanted) && isInteger(actual), plain && wanted.Kind() == reflect.String && actual.Kind() == reflect.String:
		return value.Convert(wanted)
	case actual.PkgPath() == "sync/atomic":
		return convert(addressable(value).MethodByName("Load").Call(nil)[0], wanted)
	case wanted == reflect.TypeFor[names]() && holdsNames:
		set := make(names, value.Len())
		for name, element := range value.Seq2() {
			if !isMap {
				name = element
			}
			set[name.String()] = true
		}
		return reflect.ValueOf(set)
	case isMap && wanted.Kind() == reflect.Map && converts(actual.Key(), wanted.Key()) && converts(actual.Elem(), wanted.Elem()):
		entries := reflect.MakeMapWithSize(wanted, value.Len())
		for key, element := range value.Seq2() {
			entries.SetMapIndex(convert(key, wanted.Key()), convert(element, wanted.Elem()))
		}
		return entries
	}
	return reflect.Value{}
}

func isInteger(some reflect.Type) bool {
	return reflect.Int <= some.Kind() && some.Kind() <= reflect.Uint64
}

// addressable gives a pointer to a copy.
func addressable(value reflect.Value) reflect.Value {
	place := reflect.New(value.Type())
	place.Elem().Set(value)
	return place
}

package driver

import (
	"reflect"
	"slices"
	"strings"
)

// lookup is what came of looking for one field.
type lookup struct {
	// key is our name for the field, and name is this checkout's.
	key, name     string
	owner, wanted reflect.Type
	found         bool
	problem       string
}

var lookups []*lookup

func fieldsFound() map[string]bool {
	found := map[string]bool{}
	for _, look := range lookups {
		found[look.key] = look.found
	}
	return found
}

// misfits has what the driver needs and this checkout lacks. Python refuses to run with any.
func misfits() []map[string]any {
	all := []map[string]any{}
	for _, look := range lookups {
		if look.problem != "" {
			all = append(all, map[string]any{
				"key": look.key, "problem": look.problem, "candidates": look.candidates(),
				"of_shim": strings.Contains(look.owner.PkgPath(), "/yunikorn-k8shim/"),
			})
		}
	}
	return all
}

// candidates are the fields that a missing one may have become.
func (look *lookup) candidates() []string {
	names := []string{}
	for at := range look.owner.NumField() {
		each := look.owner.Field(at)
		read := slices.ContainsFunc(lookups, func(other *lookup) bool { return other.owner == look.owner && other.name == each.Name })
		if !read && sameLayout(each.Type, look.wanted) {
			names = append(names, each.Name)
		}
	}
	return names
}

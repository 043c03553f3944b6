package driver

import (
	"reflect"
	"slices"
	"strings"
)

// describe tells what this core can do, judged from its code and never from its version.
func describe() {
	found := map[string]bool{}
	// Python refuses to run with any misfit.
	misfits := []map[string]any{}
	for _, look := range lookups {
		found[look.key] = look.found
		if look.problem != "" {
			misfits = append(misfits, map[string]any{
				"key": look.key, "problem": look.problem, "candidates": look.candidates(),
				"retyped": look.retyped, "package": look.owner.PkgPath(), "method": look.method(), "gives": look.wantedInGo(),
			})
		}
	}
	has := map[string]bool{
		"foreign":          found["objects.Allocation.foreign"],
		"quota-preemption": found["scheduler.PartitionContext.quotaPreemptionEnabled"] && found["objects.Queue.quotaPreemptionDelay"],
		"backoff":          found["objects.Queue.unschedAskBackoff"] && found["objects.Queue.askBackoffDelay"] && found["objects.Application.backoffDeadline"],
	}
	tell(map[string]any{"misfits": misfits, "fields": found, "has": has, "routes": routes(), "blocks": blocks})
}

// lookup is what came of looking for one field.
type lookup struct {
	// key is our name for the field, and name is this checkout's.
	key, name      string
	owner, wanted  reflect.Type
	found, retyped bool
	problem        string
}

var lookups []*lookup

// method is the one with which a checkout may supply the value.
func (look *lookup) method() string {
	name := look.key[strings.LastIndex(look.key, ".")+1:]
	return "Yunicheck" + strings.ToUpper(name[:1]) + name[1:]
}

// wantedInGo is the type as the owner's package would write it.
func (look *lookup) wantedInGo() string {
	own, _, _ := strings.Cut(look.key, ".")
	return strings.NewReplacer("unsafe.Pointer", "*T", "driver.names", "[]string", own+".", "").Replace(look.wanted.String())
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
